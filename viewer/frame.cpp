#include "drivetwin/viewer/frame.hpp"

#include <utility>

namespace drivetwin::viewer {

Frame::Frame(const Simulation& simulation)
    : time(simulation.time()),
      pose(simulation.read("scene_position")),
      target(spread("target", simulation.read("target_position"),
                    Vector::Zero(simulation.robot().joint_count()))),
      report(simulation.report()),
      surfaces(simulation.setup().surfaces),
      pushes(simulation.pushes()),
      contacts(simulation.contacts()) {
  for (int i = 0; std::cmp_less(i, surfaces.size()); ++i) {
    Surface& surface = surfaces[i];
    if (!surface.mass) continue;
    Eigen::Map<Vector3>(surface.point.data()) +=
        simulation.surface_offset(i) * surface.axes().col(2);
  }
}

void Frame::read(const Recording& recording, const Robot& robot, double moment) {
  time = moment;
  const auto take = [&](std::string_view channel, const auto& part, double& field) {
    field = recording.value(fmt::format("{}.{}", channel, part), moment).value_or(field);
  };
  for (std::size_t i = 0; i < pose.size(); ++i) take("scene_position", i, pose[i]);
  for (int joint = 0; joint < robot.joint_count(); ++joint) {
    const std::string& name = robot.joint_names[joint];
    take("link_position", name, pose[robot.model->jnt_qposadr[robot.joints[joint]]]);
    take("target_position", name, target[joint]);
    take("stiffness_demand", name, report.stiffness_demand[joint]);
    take("disturbance_estimate", name, report.disturbance_estimate[joint]);
  }
}

Slab::Slab(const Surface& surface, double reach)
    : axes(surface.axes()), half_size(0.3 * reach, 0.3 * reach, 0.01 * reach) {
  if (!surface.size.empty()) half_size = to_vector3(surface.size) / 2;
  centre = to_vector3(surface.point) - half_size.z() * axes.col(2);
}

}  // namespace drivetwin::viewer
