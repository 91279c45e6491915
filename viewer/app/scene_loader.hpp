#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>

#include "render/gpu_scene.hpp"

namespace viewer {

/// The end of a load: a scene, or else an error.
struct LoadedScene {
  std::filesystem::path path;  ///< empty for the built-in scene
  std::unique_ptr<GpuScene> scene;
  std::string error;
  std::vector<std::string> warnings;
  std::chrono::duration<double, std::milli> duration{};
};

/// Loads one scene at a time on another thread, and loads it again when one of its files is saved.
class SceneLoader {
 public:
  SceneLoader(fenceline::Device& device, Pipelines& pipelines, const std::filesystem::path& first)
      : device_(device), pipelines_(pipelines) {
    open(first);
  }
  SceneLoader(const SceneLoader&) = delete;
  ~SceneLoader();

  /// Starts a load, and cancels the one before it. An empty path is the built-in scene.
  void open(const std::filesystem::path& path);
  /// Gives the outcome of a load that has ended. It never waits.
  std::optional<LoadedScene> poll(double elapsed_seconds);
  /// Waits until the current load has ended.
  void wait() const;
  /// Null while nothing is loading.
  [[nodiscard]] const Progress* progress() const { return progress_.get(); }

 private:
  /// The files of one model.
  struct Watch {
    /// Whether they have changed, and then stayed the same for one look: a save takes a moment.
    bool was_saved();

    std::filesystem::path model;
    std::vector<FileStamp> loaded;
    std::vector<FileStamp> seen;
  };

  LoadedScene load(const std::filesystem::path& path, Progress& progress);
  void look_for_saves(double elapsed_seconds);

  fenceline::Device& device_;
  Pipelines& pipelines_;
  std::optional<std::filesystem::path> next_;
  Watch shown_;
  Watch failed_;  ///< mending it opens it
  double since_look_ = 0;
  std::unique_ptr<Progress> progress_;
  std::future<LoadedScene> running_;
};

}  // namespace viewer
