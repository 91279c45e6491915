// Runs scripts on a device, through the public API.
#pragma once

#include "script.hpp"

namespace fenceline::test::ordering {

class Player {
 public:
  // Makes the resources, with their first contents.
  Player(Device& device, Shapes shapes);

  // Records and submits, and does not wait.
  void run(const Script& script);
  // Reads every resource back.
  Contents contents();
  // Null for a buffer.
  [[nodiscard]] TextureHandle texture(std::uint32_t resource) const { return resources_[resource].texture; }

 private:
  struct Resource {
    Buffer buffer;
    Texture texture;
  };
  // What a group holds.
  using Members = std::vector<std::pair<Role, Place>>;
  struct Recording {
    Commands commands;
    std::map<Members, GroupHandle> transient_groups{};
  };
  // Whether it is wide; has colour; has depth; writes a buffer; writes an image.
  using Variant = std::array<bool, 5>;

  Recording& recording() { return part_ ? *part_ : *whole_; }
  void start(Start how);
  void append_part();
  void record(std::span<const Step> pass);

  void dispatch(ComputePass& pass, const Step& step);
  void render(const Step& step);
  void draw(RenderPass& pass, const Step& step, const Command& command);
  void copy(CopyPass& pass, const Command& command);

  PipelineHandle compute_pipeline(bool to_image);
  PipelineHandle render_pipeline(const Variant& variant);
  GroupHandle group(const Step& step, const Command& command, std::initializer_list<Role> roles);
  [[nodiscard]] Binding binding(Role role, const Place& place) const;
  [[nodiscard]] BufferSlice slice(const Place& place, std::uint32_t word = 0) const;

  Device& device_;
  Shapes shapes_;
  std::vector<Resource> resources_;
  // Groups are used again, as a program's are, so that a backend that remembers them is tested too.
  std::map<Members, Group> lasting_groups_;
  std::array<Pipeline, 2> compute_pipelines_;
  std::map<Variant, Pipeline> render_pipelines_;
  std::optional<Recording> whole_;
  std::optional<Recording> part_;
};

}  // namespace fenceline::test::ordering
