// Draws that show what they read. Each resource holds a tag of its own, and each draw lights a pixel of its own, so a
// resource that was freed early or has yet to arrive shows as poison, as another's tag, or as a dark pixel.
#pragma once

#include "helpers.hpp"

namespace fenceline::test {

enum class Indexing : std::uint8_t { none, narrow, wide };
inline constexpr std::array every_indexing{Indexing::none, Indexing::narrow, Indexing::wide};

// What tagged_with_uniform.frag must find in its block.
inline constexpr std::array<std::uint32_t, 4> intact_seal{0x5ea1};

// What a draw needs of a Thing. It owns nothing, so it can go stale.
struct ThingView {
  BufferHandle vertices;
  BufferHandle indices;
  TextureHandle texture;
  GroupHandle group;
  std::uint32_t vertex_tag = 0;
  std::uint32_t texture_tag = 0;
  std::uint16_t index = 0;
};

Buffer create_or_upload(Device& device, const BufferDesc& desc, bool in_background);
// Moves a small buffer, to a size that the choice picks.
void resize_somehow(Device& device, BufferHandle buffer, std::uint32_t choice);

// A mesh of one point, and its texture. Each resource is named for its tag, as in "vertices 7".
class Thing {
 public:
  enum Part : std::uint8_t { vertices, indices, texture, group };
  static constexpr std::array parts_with_data{vertices, indices, texture};

  // A new texture brings a new group.
  void create(Device& device, Part part, std::uint32_t tag, bool in_background);
  // Returns the name that the part had.
  std::string destroy(Part part);
  // Resizes both buffers.
  void resize(Device& device, std::uint32_t choice) const;

  explicit operator bool() const { return static_cast<bool>(vertices_); }
  [[nodiscard]] const ThingView& view() const { return view_; }

 private:
  Buffer vertices_;
  Buffer indices_;
  Texture texture_;
  Group group_;
  Group dead_group_;  // kept, so that only the loss of its texture tells a draw that it is dead
  ThingView view_;
  std::array<std::string, 4> names_;
};

// The points of one pass, with point.vert and tagged.frag or its like, into a canvas.
class Plot {
 public:
  static Texture create_canvas(Device& device);

  // The fake GPU clears nothing, so the serial tells this plot's pixels from those of earlier ones.
  explicit Plot(std::uint32_t serial) : serial_(serial) {}

  // Records the pass, in which `draw_points` calls draw, and then the read-back.
  void record(Commands& commands, TextureHandle canvas, const std::function<void(RenderPass&)>& draw_points);
  void draw(RenderPass& pass, PipelineHandle pipeline, const ThingView& thing, Indexing indexing,
            GroupHandle second_set = {});

  [[nodiscard]] std::size_t draws() const { return expected_.size(); }
  [[nodiscard]] bool has_arrived() const { return seen_.ready(); }
  // Waits for the read-back.
  [[nodiscard]] std::size_t count_wrong_draws() const;

 private:
  std::uint32_t serial_;
  std::vector<Seen> expected_;
  Readback seen_;
};

// The same thing, through a group that lasts as long as the recording.
ThingView with_transient_group(Commands& commands, ThingView thing);

}  // namespace fenceline::test
