// A group of nothing but sampled textures is not a descriptor set, but a run of entries in one large array. A draw's
// record says where each of its groups starts, so a change of material needs no bind, and draws can be merged.
// Shaders declare ordinary samplers; redirect_to_table rewrites them as their pipeline is made.
#pragma once

#include "layouts.hpp"

namespace fenceline::vulkan {

inline constexpr std::uint32_t table_set = max_groups;

class TextureTable {
 public:
  explicit TextureTable(const Context& context) : context_(context) {}
  TextureTable(const TextureTable&) = delete;
  ~TextureTable();

  // Makes the table, if the device can have one.
  Result<> open();
  // Whether groups with these bindings live in the table.
  [[nodiscard]] bool holds(const BindingTypes& types) const;

  // Returns the first of so many adjacent entries.
  Result<std::uint32_t> allocate(std::uint32_t count);
  void free(std::uint32_t first, std::uint32_t count) { spare_[count - 1].push_back(first); }

  // Entries are written in batches: they may lie in write-combined memory, which the next lock would wait for.
  void write(std::uint32_t first, std::span<const VkDescriptorImageInfo> images);
  void publish();

  VkDescriptorSetLayout layout{};
  VkDescriptorSet set{};

 private:
  const Context& context_;
  VkDescriptorPool pool_{};
  std::uint32_t write_count_ = 0;
  std::uint32_t image_count_ = 0;
  std::array<VkWriteDescriptorSet, 128> writes_{};
  std::array<VkDescriptorImageInfo, 128> images_{};
  std::uint32_t used_ = 0;
  std::array<std::vector<std::uint32_t>, max_bindings> spare_;  // runs of each length
};

// Returns a shader in which every sampler of the chosen sets is an entry of the table. The shader has been reflected.
std::vector<std::uint32_t> redirect_to_table(std::span<const std::uint32_t> words, std::array<bool, max_groups> sets);

}  // namespace fenceline::vulkan
