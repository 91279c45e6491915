// ImGui's colours are meant to be blended as they are stored, but an sRGB target blends in linear light, and no
// change of alpha makes up for that over every background. So the bytes under the UI move to a texture of the plain
// format, are drawn on there, and move back. They go through a buffer, as textures only copy to their own format.
//
// A pixel has the same coordinates in the twin as in the target. Shifted, a smaller twin would often do, but the
// rasteriser would round differently, and the picture would no longer be that of a plain target.
#pragma once

#include <fenceline/render.hpp>

namespace fenceline::imgui {

/// The format with the same bytes and no sRGB conversion; a format that has none is its own.
[[nodiscard]] Format plain_format(Format format);

/// Stands in for part of an sRGB target. Recordings can share it, since each loads, draws and stores in one stretch.
class PlainTwin {
 public:
  PlainTwin(Device& device, Format target) : device_(device), format_(plain_format(target)) {}

  /// Makes room for `area`, and gives back room that has long gone unused. Call it for an empty area too.
  Result<> reserve(Rect area, Where where);
  /// Records a copy of `area` from the target.
  void load(Commands& commands, TextureHandle target, Rect area, Where where) const;
  /// Records a copy of `area` to the target.
  void store(Commands& commands, TextureHandle target, Rect area, Where where) const;

  [[nodiscard]] TextureHandle texture() const { return texture_; }

 private:
  struct Room {
    Extent texture{};
    std::uint64_t buffer = 0;

    void include(const Room& other);
  };

  [[nodiscard]] Room room_for(Rect area) const;
  void drop_oversized();
  void move(Commands& commands, TextureHandle from, TextureHandle to, Rect area, Where where) const;

  Device& device_;
  Format format_;
  Texture texture_;
  Buffer buffer_;
  Room held_;
  Room recent_peak_;
  std::uint32_t recent_calls_ = 0;
};

}  // namespace fenceline::imgui
