#pragma once

#include <array>
#include <string>
#include <vector>

#include "drivetwin/viewer/desk.hpp"
#include "drivetwin/viewer/scope.hpp"

namespace drivetwin::viewer {

/// Two plots of any channels over one time base.
class ScopePanel {
 public:
  /// One channel, or several that belong on one axis.
  struct Signal {
    std::string title;
    std::vector<std::string> channels;
  };

  explicit ScopePanel(const Show& show);
  void draw(Desk& desk, const Viewport& place);

 private:
  void controls(const Desk& desk);
  void signal_menu(Signal& signal);
  void plot(const Desk& desk, const Signal& signal);

  Scope scope_;
  std::array<Signal, 2> signals_;
  std::string joint_;
};

}  // namespace drivetwin::viewer
