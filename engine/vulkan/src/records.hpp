#pragma once

#include <fenceline/seam/merging.hpp>

#include "context.hpp"

namespace fenceline::vulkan {

// The scratch memory of a list, as a seam::Run writes to it. Records gather in a cache, and go to their block in
// bursts, unless seam::Run::locks_are_rare.
class Records {
 public:
  explicit Records(seam::Run& run) : run_(run) {}

  void begin_list(seam::ScratchSource& scratch);
  void end_list();
  // After a failure: no more blocks.
  void stop();

  // Of the block, after all that has been written.
  [[nodiscard]] std::size_t free_bytes() const { return block_.size - used_bytes(); }
  // How many bytes of records can be written before `make_way` is needed again.
  [[nodiscard]] std::size_t unbroken_bytes() const {
    return caching_ ? cache_.data() + cache_.size() - run_.record : SIZE_MAX;
  }
  [[nodiscard]] VkDeviceAddress next_address() const { return block_address_ + used_bytes(); }

  // Returns false if there is none, and the recording has failed.
  bool next_block();
  // For a record that the block has room for.
  void make_way(std::size_t bytes) {
    if (caching_ == run_.locks_are_rare || bytes > unbroken_bytes()) write_out();
  }
  // Puts bytes after the records, and says where.
  seam::BufferAt append(std::span<const std::byte> bytes);
  void publish();

 private:
  [[nodiscard]] std::size_t used_bytes() const { return start_offset_ + (run_.record - start_); }
  void write_out();
  void aim_at(std::size_t offset);

  seam::Run& run_;
  seam::ScratchSource* scratch_ = nullptr;
  seam::Scratch block_;
  std::byte* block_memory_ = nullptr;
  VkDeviceAddress block_address_ = 0;
  std::byte* start_ = nullptr;  // where the run was last aimed, and the offset in the block that this stands for
  std::size_t start_offset_ = 0;
  bool caching_ = true;
  alignas(64) std::array<std::byte, 4096> cache_;
};

}  // namespace fenceline::vulkan
