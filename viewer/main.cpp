// The viewer without Python: drivetwin-view [SCENARIO | MODEL | LOG.csv]

#include <exception>
#include <iostream>

#include "drivetwin/viewer/app.hpp"

int main(int count, char** arguments) {
  try {
    using namespace drivetwin::viewer;
    App(open_file(count > 1 ? arguments[1] : "playground"), {}).run();
  } catch (const std::exception& error) {
    std::cerr << "drivetwin-view: " << error.what() << '\n';
    return 1;
  }
}
