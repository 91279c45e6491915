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
};

// A descriptor set, or else a run of the texture table.
class Group final : public seam::MergingGroup {
 public:
  explicit Group(Descriptors& descriptors) : descriptors_(descriptors) {}

  Result<> fill(std::span<const seam::Binding> bindings, seam::CommandList* transient_in) override;
  void clear() override;

  VkDescriptorSet set{};

 private:
  Result<> allocate(const BindingTypes& types, std::uint32_t count, seam::CommandList* transient_in);

  Descriptors& descriptors_;
  TextureTable::Range table_range_;
  LastingSets::Set lasting_set_;
};

}  // namespace fenceline::vulkan
