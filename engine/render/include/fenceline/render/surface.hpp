#pragma once

#include <cstdint>
#include <fenceline/render/commands.hpp>
#include <memory>

namespace fenceline {

namespace detail {
class SurfaceState;
}

/// When a frame reaches the screen. A mode that the system lacks acts as `fifo`.
enum class PresentMode : std::uint8_t {
  fifo,       ///< in turn, at the display's rate
  mailbox,    ///< the newest at each refresh
  immediate,  ///< at once, with tearing
};

/// For Device::create_surface, and a backend's create_surface. Thread safety: a plain value.
struct SurfaceDesc {
  Extent size{};  ///< in pixels
  PresentMode present_mode = PresentMode::fifo;
};

/// Where frames go: a window, or a texture that stands in for one. Drop it before its window; that waits for its
/// frames. Thread safety: one thread at a time, together with its Frame.
class Surface {
 public:
  /// Sets the size in pixels, from the next frame on. While it is zero, frames are skipped.
  void resize(Extent size);
  /// Sets the present mode, from the next frame on.
  void set_present_mode(PresentMode mode, Where where = Where::current());
  /// The format of the backbuffer, which never changes. It is 8-bit sRGB, in the channel order that the system likes.
  [[nodiscard]] Format format() const;

  Surface(Surface&&) noexcept = default;
  Surface& operator=(Surface&&) noexcept = default;

 private:
  friend class Device;
  friend struct seam::Access;
  explicit Surface(std::shared_ptr<detail::SurfaceState> state) : state_(std::move(state)) {}
  // Aborts with a sentence if this has been moved from, since there is then no callback to tell.
  [[nodiscard]] detail::SurfaceState& state() const;

  std::shared_ptr<detail::SurfaceState> state_;
};

/// One turn of the frame loop: Commands that may draw to a backbuffer. Thread safety: as Commands.
class Frame : public Commands {
 public:
  /// Whether the surface has no image this time, because it is minimised, out of date or slow to answer.
  [[nodiscard]] bool skipped() const { return skipped_; }
  /// The image to draw to, until present; null if skipped or without a surface. It can be read back and copied to.
  [[nodiscard]] TextureHandle backbuffer() const { return backbuffer_; }
  /// The size of the backbuffer.
  [[nodiscard]] Extent size() const { return size_; }
  /// The device's count of frames before this one.
  [[nodiscard]] std::uint64_t number() const { return number_; }

  /// Submits, and shows the backbuffer if there is one. It is the same as submit.
  Result<Ticket> present(Where where = Where::current()) { return submit(where); }

 private:
  friend class Device;
  Frame(std::shared_ptr<detail::Core> core, detail::Recording* recording) : Commands(std::move(core), recording) {}

  bool skipped_ = false;
  TextureHandle backbuffer_{};
  Extent size_{};
  std::uint64_t number_ = 0;
};

}  // namespace fenceline
