#pragma once

#include <array>
#include <fenceline/render.hpp>
#include <filesystem>
#include <optional>
#include <string>

#include "render/pipelines.hpp"

namespace viewer {

/// In the order of fenceline::PresentMode.
inline constexpr std::array<const char*, 3> present_mode_names{"fifo", "mailbox", "immediate"};

/// What can also be changed in the HUD.
struct Controls {
  std::uint32_t frames_in_flight = 2;
  fenceline::PresentMode present_mode = fenceline::PresentMode::fifo;
  std::uint32_t churn = 0;
};

/// The command line. An empty path or name means that none was given.
struct Options {
  std::filesystem::path model;
  std::string backend;
  std::string device;
  bool list_devices = false;
  bool validate = false;
  std::uint64_t memory_limit = 0;  ///< in bytes

  bool headless = false;
  std::optional<fenceline::Extent> size;  ///< in pixels
  std::optional<std::uint64_t> frames;
  Controls controls;

  Shading shading = Shading::blinn_phong;
  std::optional<std::uint32_t> samples;
  std::optional<std::uint32_t> background;  ///< 0xRRGGBB
  bool hud = true;
  std::optional<std::array<glm::vec3, 2>> camera;  ///< the eye and the target
  float fov = 35;

  std::filesystem::path screenshot;
  std::filesystem::path stats;
  std::filesystem::path memory_dump;
};

/// Without --size; for a window, before the display's scale.
inline constexpr fenceline::Extent default_size{1280, 720};

}  // namespace viewer
