// A turning triangle in a window; with --headless, 60 frames of it without one.
#include <cstdio>
#include <fenceline/vulkan.hpp>
#include <triangle.frag.hpp>
#include <triangle.vert.hpp>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

using namespace fenceline;

struct Vertex {
  float position[2];
  float color[3];
};

static void draw_until_closed(GLFWwindow* window) {
  Device device = vulkan::create_device().value();
  const auto attach = [&](VkInstance instance, VkSurfaceKHR* made) {
    return glfwCreateWindowSurface(instance, window, nullptr, made);
  };
  Surface surface = (window ? vulkan::create_surface(device, attach, {}) : device.create_surface({})).value();

  const Vertex corners[] = {{{0, 0.8F}, {1, 0, 0}}, {{-0.7F, -0.4F}, {0, 1, 0}}, {{0.7F, -0.4F}, {0, 0, 1}}};
  const Buffer vertices = device.create_buffer({.name = "corners", .usage = Usage::vertex, .data = corners}).value();
  const VertexAttribute attributes[] = {{Format::rg32_float, 0}, {Format::rgb32_float, offsetof(Vertex, color)}};
  const Pipeline pipeline = device
                                .create_pipeline({.vertex = shaders::triangle_vert,
                                                  .fragment = shaders::triangle_frag,
                                                  .streams = {{sizeof(Vertex), attributes}},
                                                  .color = {{surface.format()}}})
                                .value();

  for (int count = 0; window ? !glfwWindowShouldClose(window) : count < 60; ++count) {
    int width = 600;
    int height = 600;
    if (window) glfwPollEvents();
    if (window) glfwGetFramebufferSize(window, &width, &height);
    surface.resize({static_cast<unsigned>(width), static_cast<unsigned>(height)});

    Frame frame = device.begin_frame(surface).value();
    if (frame.skipped()) continue;
    frame.render({.color = {{.target = frame.backbuffer(), .clear = Color{}}}}, [&](RenderPass& pass) {
      pass.draw({.pipeline = pipeline, .vertices = vertices, .constants = static_cast<float>(count) / 60, .count = 3});
    });
    frame.present().value();
  }
}

int main(int argc, char** argv) {
  GLFWwindow* window = nullptr;
  if (argc < 2 || argv[1] != std::string_view("--headless")) {
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window = glfwCreateWindow(600, 600, "triangle", nullptr, nullptr);
    if (!window) return std::fputs("triangle: there is no display; try --headless\n", stderr), 1;
  }
  draw_until_closed(window);
  glfwTerminate();
}
