// What the samples in the manual take for granted.
#pragma once

#include <cstdio>
#include <fenceline/lifetime.hpp>
#include <fenceline/vulkan.hpp>
#include <sprite.frag.hpp>
#include <sprite.vert.hpp>
#include <thread>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

using namespace fenceline;

struct Vertex {
  float position[2];
  float uv[2];
};
using Matrix = std::array<float, 16>;
struct Object {
  Group material;
  Buffer mesh;
  Matrix model;
  std::uint32_t vertex_count;
};

extern Device& device;
extern Surface& surface;
extern Frame& frame;
extern RenderPass& pass;
extern GLFWwindow* window;
extern Pipeline lit, simulate;
extern Group camera, grass;
extern Buffer terrain, particles;
extern Texture hdr, depth;
extern Matrix model, view_projection;
extern Color sky;
extern std::vector<Vertex> vertices;
extern std::vector<std::uint8_t> pixels;
extern std::vector<std::uint32_t> words;
extern std::vector<Object> objects;
extern std::uint32_t count;
extern float seconds;
extern bool running, edited;
extern VkDevice vk_device;
extern VkBuffer vk_buffer;
extern std::uint64_t frame_number;
Buffer rebuild(Device& device);
void evict_something(std::uint64_t bytes);
