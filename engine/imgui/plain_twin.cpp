#include "plain_twin.hpp"

#include <algorithm>

namespace fenceline::imgui {

namespace {

// Sizes are rounded up, so that dragging a window does not allocate every frame.
constexpr std::uint32_t side_step = 128;
// What is several times too large for a whole period is dropped. Judged call by call, large and small UIs would thrash.
constexpr std::uint32_t calls_in_period = 120;
constexpr std::uint64_t tolerated_excess = 4;

}  // namespace

Format plain_format(Format format) {
  if (format == Format::rgba8_srgb) return Format::rgba8_unorm;
  return format == Format::bgra8_srgb ? Format::bgra8_unorm : format;
}

void PlainTwin::Room::include(const Room& other) {
  texture = {std::max(texture.width, other.texture.width), std::max(texture.height, other.texture.height)};
  buffer = std::max(buffer, other.buffer);
}

PlainTwin::Room PlainTwin::room_for(Rect area) const {
  const auto round_up = [&](std::uint32_t side) {
    return std::min((side + side_step - 1) / side_step * side_step, device_.info().limits.texture_size);
  };
  return {.texture = {round_up(area.x + area.width), round_up(area.y + area.height)},
          .buffer = packed_bytes(format_, {round_up(area.width), round_up(area.height)})};
}

void PlainTwin::drop_oversized() {
  if (packed_bytes(format_, held_.texture) > tolerated_excess * packed_bytes(format_, recent_peak_.texture)) {
    texture_.reset();
    held_.texture = recent_peak_.texture;
  }
  if (held_.buffer > tolerated_excess * recent_peak_.buffer) {
    buffer_.reset();
    held_.buffer = recent_peak_.buffer;
  }
}

Result<> PlainTwin::reserve(Rect area, Where where) {
  const Room needed = room_for(area);
  recent_peak_.include(needed);
  if (++recent_calls_ == calls_in_period) {
    drop_oversized();
    recent_peak_ = {};
    recent_calls_ = 0;
  }
  if (needed.buffer == 0) return {};

  Room wanted = held_;
  wanted.include(needed);
  if (!texture_ || wanted.texture != held_.texture) {
    // The old one goes first, so that its memory can serve the new one. A failure leaves no size to live up to.
    texture_.reset();
    held_.texture = {};
    Result<Texture> texture = device_.create_texture(
        {.name = "imgui twin", .usage = Usage::target, .format = format_, .size = wanted.texture}, where);
    FENCELINE_TRY(texture);
    texture_ = std::move(*texture);
    held_.texture = wanted.texture;
  }
  if (!buffer_ || wanted.buffer != held_.buffer) {
    buffer_.reset();
    held_.buffer = 0;
    // It is only copied, but a buffer must have some usage.
    Result<Buffer> buffer =
        device_.create_buffer({.name = "imgui twin's bytes", .usage = Usage::vertex, .size = wanted.buffer}, where);
    FENCELINE_TRY(buffer);
    buffer_ = std::move(*buffer);
    held_.buffer = wanted.buffer;
  }
  return {};
}

void PlainTwin::load(Commands& commands, TextureHandle target, Rect area, Where where) const {
  move(commands, target, texture_, area, where);
}

void PlainTwin::store(Commands& commands, TextureHandle target, Rect area, Where where) const {
  move(commands, texture_, target, area, where);
}

void PlainTwin::move(Commands& commands, TextureHandle from, TextureHandle to, Rect area, Where where) const {
  const TextureRegion region{.offset = {static_cast<std::uint32_t>(area.x), static_cast<std::uint32_t>(area.y)},
                             .size = {area.width, area.height}};
  const auto record = [&](CopyPass& pass) {
    pass.copy(from, region, buffer_, where);
    pass.copy(buffer_, to, region, where);
  };
  commands.copy(record, where);
}

}  // namespace fenceline::imgui
