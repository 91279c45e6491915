// A frame as plain data, which each subject plays in its own way. The engine's descriptions serve as the vocabulary.
#pragma once

#include <fenceline/render.hpp>
#include <memory>
#include <vector>

namespace fenceline::bench {

// A position in one of a plan's lists.
using Index = std::uint32_t;
inline constexpr Index no_index = UINT32_MAX;

struct BufferPlan {
  BufferDesc desc;
  bool each_frame = false;  // its data is sent anew in every frame

  [[nodiscard]] std::uint32_t size() const { return std::max<std::uint64_t>(desc.size, desc.data.size()); }
};

// What an entry of a group is to a shader.
enum class Role : std::uint8_t { block, draw_block, storage, texture, color_target, depth_target, shadow_map };
constexpr bool is_texture(Role role) { return role >= Role::texture; }
Sampler sampler_of(Role role);

// The roles in one set, in the order of their bindings.
using SetLayout = std::vector<Role>;

struct GroupPlan {
  struct Entry {
    Role role;
    Index resource;
  };
  std::vector<Entry> entries;
  bool each_frame = false;  // transient, where the subject has such groups

  [[nodiscard]] SetLayout layout() const;
};

inline constexpr std::uint32_t workgroup_size = 64;  // of every compute shader

struct PipelinePlan {
  RenderPipelineDesc render{};
  Shader compute{};
  // These follow from the batches that use it.
  std::vector<SetLayout> sets{};
  std::uint32_t constants_bytes = 0;

  [[nodiscard]] bool is_compute() const { return !compute.spirv.empty(); }
};

// A draw or a dispatch. In a plan it names resources by index, and in a player by the subject's own handles.
template <class Buffer, class Group>
struct Call {
  Group group{};  // a draw's material, in set 1, or all that a dispatch binds
  std::array<Buffer, 2> streams{};
  Buffer indices{};
  std::uint32_t count = 0;  // of indices, or of workgroups
  std::uint32_t instances = 1;
  std::uint32_t first = 0;
  std::int32_t base_vertex = 0;
};
using PlannedCall = Call<Index, Index>;

// The loops that hand-written code would have.
enum class Loop : std::uint8_t {
  meshes,       // each draw has a mesh with 32-bit indices, a material and constants
  scissors,     // and a scissor
  draw_blocks,  // or a uniform block, in set 2
  widgets,      // each has a material, a scissor, and a range of the batch's geometry, with 16-bit indices
  screen,       // one triangle, with constants and no buffers
  dispatches,
};

// Calls that share a pipeline.
struct Batch {
  Loop loop = Loop::meshes;
  Index pipeline = no_index;
  Index view = no_index;  // the group in set 0 of every draw
  std::vector<PlannedCall> calls{};
  // These have an element for each call, or are empty.
  Bytes constants{};
  Bytes blocks{};
  std::vector<Rect> scissors{};
  // The geometry of widgets.
  Index vertices = no_index;
  Index indices = no_index;
  Index number = 0;  // among all of the plan's batches
};

// Without targets it is a compute pass.
struct PassPlan {
  std::vector<Index> colors{};
  Index depth = no_index;
  bool clears = true;  // colours to zero and depth to one
  bool waits = false;  // for the passes before it: hand-written code has a barrier here
  std::vector<Batch> batches{};

  [[nodiscard]] bool is_compute() const { return colors.empty() && depth == no_index; }
  [[nodiscard]] std::vector<Index> targets() const;
};

class Plan {
 public:
  Index add(const BufferPlan& buffer);
  Index add(const TextureDesc& texture) { return append(textures, texture); }
  Index add(const GroupPlan& group) { return append(groups, group); }
  Index add(const PipelinePlan& pipeline) { return append(pipelines, pipeline); }
  void add(PassPlan pass);

  // Keeps data for as long as the plan lasts.
  template <class T>
  std::span<T> keep(std::vector<T> values) {
    const auto kept = std::make_shared<std::vector<T>>(std::move(values));
    kept_.push_back(kept);
    return *kept;
  }

  // A dial is a value in the data that a frame sends. Turning it changes the result, so that stale data is found out.
  void add_dial(float& value) { dials_.push_back({&value, value}); }
  void turn_dials(std::uint32_t step, std::size_t most = SIZE_MAX);

  [[nodiscard]] Extent size_of(const PassPlan& pass) const { return textures[pass.targets().front()].size; }
  // From one draw's block to the next in a ring.
  [[nodiscard]] std::uint32_t block_stride(std::uint32_t alignment) const {
    return (block_bytes + alignment - 1) / alignment * alignment;
  }

  std::vector<BufferPlan> buffers;
  std::vector<TextureDesc> textures;
  std::vector<GroupPlan> groups;
  std::vector<PipelinePlan> pipelines;
  std::vector<PassPlan> passes;
  bool threaded = false;  // each pass is recorded on a thread of its own
  // What is read back. The textures are rgba8_unorm.
  std::vector<Index> result_textures;
  std::vector<Index> result_buffers;
  // These follow from what has been added.
  std::vector<Index> sent_buffers;  // those that each frame fills
  std::uint32_t block_count = 0;    // of single draws, in a frame
  std::uint32_t block_bytes = 0;

 private:
  struct Dial {
    float* value;
    float at_rest;
  };

  template <class T>
  static Index append(std::vector<T>& list, const T& item) {
    list.push_back(item);
    return list.size() - 1;
  }

  std::vector<std::shared_ptr<void>> kept_;
  std::vector<Dial> dials_;
  Index batch_count_ = 0;
};

}  // namespace fenceline::bench
