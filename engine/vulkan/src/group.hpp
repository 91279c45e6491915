#pragma once

#include <fenceline/seam/merging.hpp>

#include "lasting_sets.hpp"
#include "samplers.hpp"
#include "texture_table.hpp"

namespace fenceline::vulkan {

// All that groups and pipelines share.
struct Descriptors {
  explicit Descriptors(const Context& device)
      : context(device), layouts(device), samplers(device), table(device), lasting_sets(device) {}

  const Context& context;
  Layouts layouts;
  Samplers samplers;
  TextureTable table;
  LastingSets lasting_sets;
  // For the one thread that is filling a group.
  std::vector<VkDescriptorImageInfo> images;
  std::vector<VkDescriptorBufferInfo> buffers;
  std::vector<VkWriteDescriptorSet> writes;
};

// A descriptor set; or else, for merged draws, entries of the texture table and the addresses of blocks.
class Group final : public seam::MergingGroup {
 public:
  explicit Group(Descriptors& descriptors) : descriptors_(descriptors) {}

  Result<> fill(const seam::Pipeline& pipeline, std::uint32_t set_index, std::span<const seam::Binding> bindings,
                seam::CommandList* transient_in) override;
  void clear() override;

  VkDescriptorSet set{};
  std::uint32_t dynamic_count = 0;
  std::array<std::uint32_t, seam::Slides().size()> dynamic_offsets{};

 private:
  Result<> fill_units(std::span<const seam::Binding> bindings);
  Result<> fill_set(const SetLayout& layout, std::span<const seam::Binding> bindings, seam::CommandList* transient_in);
  Result<> allocate(const SetLayout& layout, seam::CommandList* transient_in);

  Descriptors& descriptors_;
  std::optional<TextureTable::Range> table_range_;
  LastingSets::Set lasting_set_;
};

}  // namespace fenceline::vulkan
