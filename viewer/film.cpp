#include "drivetwin/viewer/film.hpp"

#include <algorithm>
#include <utility>

#include "drivetwin/viewer/overlay.hpp"

namespace drivetwin::viewer {

Film::Film(const Scenario& scenario, LogTable log, int width, int height)
    : replay_(scenario, std::move(log), "log"),
      stage_(replay_.simulation(0)),
      gui_(std::make_unique<Gui>()),
      width_(width),
      height_(height) {
  stage_.quality = Quality::full;
}

Film::~Film() = default;

std::vector<unsigned char> Film::picture(double time) {
  replay_.seek(time);
  const Frame frame = replay_.frame(0);
  const Lens lens = stage_.lens({Pixel::Zero(), Pixel(width_, height_)});
  ImGui::GetIO().DisplaySize = to_screen(lens.viewport().size);
  gui_->begin_frame(std::max(1.0F, static_cast<float>(height_) / 540));
  {
    Overlay overlay(lens, stage_.figure(), frame);
    overlay.label({em(0.3F), em(0.3F)}, {1, 1}, fmt::format("{:.2f} s", frame.time), colour::kText);
    overlay.pushes();
    overlay.contacts();
  }
  stage_.render(frame, lens, width_, height_, true);
  Stage::keep(width_, height_);
  Gui::end_frame();
  std::vector<unsigned char> pixels(std::size_t{3} * width_ * height_);
  stage_.read(pixels.data(), width_, height_);
  return pixels;
}

}  // namespace drivetwin::viewer
