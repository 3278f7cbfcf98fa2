#include "drivetwin/viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <cstdlib>

#include "drivetwin/core/error.hpp"
#include "drivetwin/viewer/theme.hpp"

namespace drivetwin::viewer {
namespace {

[[noreturn]] void refuse(GLFWerrorfun outer_handler) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  glfwSetErrorCallback(outer_handler);
  throw InputError(
      "cannot open a window; is there a display? ({}) Without one, use `drivetwin run SCENARIO "
      "--out run.csv`, or in Python log = sim.run(2.0) with log.plot() or log.video()",
      reason != nullptr ? reason : "no reason given");
}

}  // namespace

struct Window::Native {
  Native(int width, int height) : outer_handler(glfwSetErrorCallback(nullptr)) {
#if defined(__linux__) && defined(GLFW_PLATFORM)
    // Left to itself, GLFW tries Wayland first, whose library complains on the terminal.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (glfwInit() == GLFW_FALSE) refuse(outer_handler);
    outer_context = glfwGetCurrentContext();
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    handle = glfwCreateWindow(width, height, "drivetwin", nullptr, nullptr);
    glfwDefaultWindowHints();
    if (handle == nullptr) refuse(outer_handler);
  }
  ~Native() {
    glfwDestroyWindow(handle);
    glfwPollEvents();
    glfwMakeContextCurrent(outer_context);
    glfwSetErrorCallback(outer_handler);
  }
  Native(const Native&) = delete;
  Native& operator=(const Native&) = delete;

  GLFWerrorfun outer_handler;
  GLFWwindow* outer_context = nullptr;
  GLFWwindow* handle = nullptr;
};

Window::Window(int width, int height) : native_(std::make_unique<Native>(width, height)) {
  GLFWwindow* handle = native_->handle;
  make_current();
  glfwSwapInterval(1);
  glfwSetWindowSizeLimits(handle, 800, 500, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(handle, this);
  glfwSetDropCallback(handle, [](GLFWwindow* window, int /*count*/, const char** paths) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_file = *paths;
  });
  gui_ = std::make_unique<Gui>();
  ImGui_ImplGlfw_InitForOpenGL(handle, true);
}

Window::~Window() { ImGui_ImplGlfw_Shutdown(); }

void Window::make_current() { glfwMakeContextCurrent(native_->handle); }

void Window::begin_frame() {
  if (glfwGetCurrentContext() != native_->handle) make_current();
  glfwPollEvents();
  ImGui_ImplGlfw_NewFrame();
  // Where window coordinates are not pixels, as on Wayland and macOS, the framebuffer is scaled.
  const float pixels = ImGui::GetIO().DisplayFramebufferScale.x;
  const float scale = ImGui_ImplGlfw_GetContentScaleForWindow(native_->handle);
  gui_->begin_frame(pixels > 1 ? 1 : scale);
}

void Window::end_frame() {
  Gui::end_frame();
  glfwSwapBuffers(native_->handle);
}

void Window::set_title(const std::string& title) {
  glfwSetWindowTitle(native_->handle, title.c_str());
}

void Window::close() { glfwSetWindowShouldClose(native_->handle, GLFW_TRUE); }

bool Window::is_open() const { return glfwWindowShouldClose(native_->handle) == GLFW_FALSE; }

}  // namespace drivetwin::viewer
