// A group of nothing but sampled textures is not a descriptor set, but a run of entries in one large array. A draw's
// record says where each of its groups starts, so a change of material needs no bind, and draws can be merged.
// Shaders declare ordinary samplers; redirect_to_table rewrites them as their pipeline is made.
#pragma once

#include <atomic>
#include <fenceline/seam/range_allocator.hpp>

#include "layouts.hpp"

namespace fenceline::vulkan {

inline constexpr std::uint32_t table_set = max_groups;

class TextureTable {
 public:
  // Adjacent entries.
  struct Range {
    std::uint32_t first = 0;
    seam::RangeAllocator* from = nullptr;
    std::uint32_t node = 0;
  };

  explicit TextureTable(const Context& context);
  TextureTable(const TextureTable&) = delete;
  ~TextureTable();

  // Makes the table, if the device can have one.
  Result<> open();
  // Whether groups with these bindings live in the table.
  [[nodiscard]] bool holds(const BindingTypes& types) const;

  // Part of the table is kept for transient groups, so that frames go on when the others have filled the rest.
  Result<Range> allocate(std::uint32_t count, bool transient);
  static void free(const Range& range) { range.from->free(range.node); }

  // Entries are written in batches: they may lie in write-combined memory, which the next lock would wait for.
  void write(std::uint32_t first, std::span<const VkDescriptorImageInfo> images);
  // Finishes those writes. Any thread may call it.
  void publish();

  VkDescriptorSetLayout layout{};
  VkDescriptorSet set{};

 private:
  void write_batch();

  const Context& context_;
  VkDescriptorPool pool_{};
  seam::RangeAllocator for_any_;
  seam::RangeAllocator for_transient_;  // the entries after those

  std::atomic<bool> has_batch_ = false;
  std::mutex batch_mutex_;
  std::uint32_t write_count_ = 0;
  std::uint32_t image_count_ = 0;
  std::array<VkWriteDescriptorSet, 128> writes_{};
  std::array<VkDescriptorImageInfo, 128> images_{};
};

// Returns a shader in which every sampler of the chosen sets is an entry of the table. The shader has been reflected.
std::vector<std::uint32_t> redirect_to_table(std::span<const std::uint32_t> words, std::array<bool, max_groups> sets);

}  // namespace fenceline::vulkan
