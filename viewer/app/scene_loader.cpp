#include "app/scene_loader.hpp"

#include <utility>

#include "gltf/load.hpp"
#include "scene/built_in.hpp"
#include "support/text.hpp"

namespace viewer {

bool SceneLoader::Watch::was_saved() {
  std::vector<FileStamp> now;
  now.reserve(loaded.size());
  for (const FileStamp& file : loaded) now.emplace_back(file.path);
  const bool saved = now != loaded && now == seen;
  if (saved) loaded = now;
  seen = std::move(now);
  return saved;
}

SceneLoader::~SceneLoader() {
  if (progress_) progress_->cancel();  // and the future's destructor waits for the thread
}

void SceneLoader::open(const std::filesystem::path& path) {
  if (progress_) {
    progress_->cancel();
    next_ = path;
    return;
  }
  progress_ = std::make_unique<Progress>();
  running_ = std::async(std::launch::async, &SceneLoader::load, this, path, std::ref(*progress_));
}

LoadedScene SceneLoader::load(const std::filesystem::path& path, Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const std::string name = path.empty() ? "the built-in scene" : display_name(path);
  LoadedScene loaded;
  loaded.path = path;
  try {
    Scene scene = path.empty() ? built_in_scene() : gltf::load(path, progress);
    for (const std::string& warning : scene.warnings) loaded.warnings.push_back(join(name, ": ", warning));
    loaded.scene = std::make_unique<GpuScene>(device_, pipelines_, std::move(scene), progress);
  } catch (const std::bad_alloc&) {
    loaded.error = name + ": there is not enough memory to load it";
  } catch (const std::exception& error) {
    const std::string_view cause = error.what();
    loaded.error = cause.starts_with("cannot read \"" + name + '"') ? std::string(cause) : join(name, ": ", cause);
  }
  loaded.duration = std::chrono::steady_clock::now() - start;
  return loaded;
}

void SceneLoader::wait() const {
  if (running_.valid()) running_.wait();
}

std::optional<LoadedScene> SceneLoader::poll(double elapsed_seconds) {
  if (!progress_) {
    look_for_saves(elapsed_seconds);
    return {};
  }
  if (running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return {};
  LoadedScene loaded = running_.get();
  const std::unique_ptr<Progress> ended = std::move(progress_);
  if (const auto next = std::exchange(next_, {})) {
    open(*next);
    return {};
  }
  failed_ = {};
  (loaded.scene ? shown_ : failed_) = Watch{loaded.path, std::move(ended->sources), {}};
  return loaded;
}

void SceneLoader::look_for_saves(double elapsed_seconds) {
  since_look_ += elapsed_seconds;
  if (since_look_ < 0.2) return;
  since_look_ = 0;
  const bool shown_was_saved = shown_.was_saved();
  if (failed_.was_saved()) {
    open(failed_.model);
  } else if (shown_was_saved) {
    open(shown_.model);
  }
}

}  // namespace viewer
