#pragma once

#include <fenceline/seam/command_list.hpp>
#include <vector>

#include "memory/buffer_pool.hpp"
#include "transfer/mip_filter.hpp"

namespace fenceline::detail {

// The storage of one seam::CopyBatch.
struct CopyBatch {
  std::vector<seam::Texture*> created;
  std::vector<seam::Texture*> read;
  std::vector<seam::Texture*> written;
  std::vector<seam::BufferCopy> buffers;
  std::vector<seam::TexelCopy> to_textures;
  std::vector<seam::TexelCopy> from_textures;
  std::vector<seam::TextureCopy> textures;
  std::vector<seam::BufferFill> fills;
  std::vector<seam::Texture*> zeroed;
  std::vector<seam::Texture*> generate_mips;
  std::vector<std::pair<seam::Texture*, MipFilter>> filter_mips;

  [[nodiscard]] std::size_t size() const {
    return created.size() + read.size() + written.size() + buffers.size() + fills.size();
  }
  void record(seam::CommandList& list) const;
};

// What a copy does to one resource. A texture counts as a whole, since it changes state as a whole.
struct Touch {
  const void* resource = nullptr;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool writes = false;

  static Touch reading(const Storage& storage, std::uint64_t offset, std::uint64_t size) {
    return {&storage, offset, offset + size, false};
  }
  static Touch writing(const Storage& storage, std::uint64_t offset, std::uint64_t size) {
    return {&storage, offset, offset + size, true};
  }
  static Touch of(const seam::Texture* texture) { return {texture, 0, 1, true}; }
};

// Copies in order, in as few batches as their dependencies allow: a batch costs a barrier.
class CopyQueue {
 public:
  // The batch for a copy that touches these; a new one if the copy depends on one in the current batch.
  CopyBatch& batch_for(Touch first, Touch second = {});
  void record(seam::CommandList& list) const;
  void clear();
  [[nodiscard]] std::size_t size() const;

 private:
  // The hull of a resource's reads, and that of its writes, in one batch.
  struct Entry {
    const void* resource = nullptr;
    std::uint64_t batch = 0;
    std::uint64_t begin[2]{UINT64_MAX, UINT64_MAX};
    std::uint64_t end[2]{};
  };
  static constexpr std::size_t table_size = 1024;

  Entry& entry_of(const void* resource);
  bool conflicts(const Touch& touch);
  void note(const Touch& touch);

  std::vector<CopyBatch> batches_;
  std::size_t used_ = 0;
  std::vector<Entry> table_;  // open addressing; entries of earlier batches count as empty
  std::size_t entry_count_ = 0;
  std::uint64_t batch_serial_ = 0;
};

}  // namespace fenceline::detail
