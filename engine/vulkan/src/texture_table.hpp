// For merged draws, a group's textures and samplers are adjacent entries of one large array. A draw's record says where
// they start, so a change of material needs no bind. When it is full, draws run as written.
#pragma once

#include <atomic>
#include <fenceline/seam/range_allocator.hpp>

#include "layouts.hpp"

namespace fenceline::vulkan {

class TextureTable {
 public:
  // Adjacent entries.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t node = 0;
  };

  explicit TextureTable(const Context& context);
  TextureTable(const TextureTable&) = delete;
  ~TextureTable();

  // Makes the table, if the device can have one.
  Result<> open();

  Result<Range> allocate(std::uint32_t count);
  void free(const Range& range) { ranges_.free(range.node); }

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
  seam::RangeAllocator ranges_;

  std::atomic<bool> has_batch_ = false;
  std::mutex batch_mutex_;
  std::uint32_t write_count_ = 0;
  std::uint32_t image_count_ = 0;
  std::array<VkWriteDescriptorSet, 128> writes_{};
  std::array<VkDescriptorImageInfo, 128> images_{};
};

}  // namespace fenceline::vulkan
