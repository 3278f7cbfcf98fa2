#include "drivetwin/viewer/viewer.hpp"

#include "drivetwin/viewer/app.hpp"
#include "drivetwin/viewer/replay.hpp"

namespace drivetwin {

void view(Experiment& experiment, const ViewOptions& options) {
  viewer::App(std::make_unique<viewer::LiveRun>(experiment), options).run();
}

void replay(const std::filesystem::path& csv, const std::string& scenario,
            const ViewOptions& options) {
  viewer::App(viewer::open_log(csv, scenario), options).run();
}

}  // namespace drivetwin
