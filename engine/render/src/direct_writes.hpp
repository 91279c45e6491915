#pragma once

#include <array>
#include <cstring>
#include <fenceline/seam/objects.hpp>

namespace fenceline::detail {

inline void write_mapped(std::byte* target, Bytes data) {
  std::memcpy(target, data.data(), data.size());
  seam::publish_mapped_writes();
}

// Small writes to mapped GPU memory, gathered so that they go out in a burst. Taking a lock waits for any such write
// to leave the core, which takes several times as long as creating a buffer. Flush before a submit or a reclaim.
class DirectWrites {
 public:
  static constexpr std::size_t largest = 2048;

  void add(std::byte* target, Bytes data) {
    if (count_ == writes_.size() || used_ + data.size() > bytes_.size()) flush();
    std::memcpy(&bytes_[used_], data.data(), data.size());
    used_ += data.size();
    writes_[count_++] = {target, data.size()};
  }

  void flush() {
    if (count_ == 0) return;
    const std::byte* next = bytes_.data();
    for (const Write& write : std::span(writes_.data(), count_)) {
      std::memcpy(write.target, next, write.size);
      next += write.size;
    }
    count_ = used_ = 0;
    seam::publish_mapped_writes();
  }

 private:
  struct Write {
    std::byte* target;
    std::size_t size;
  };

  std::size_t count_ = 0;
  std::size_t used_ = 0;
  std::array<Write, 128> writes_;
  std::array<std::byte, 4 * largest> bytes_;
};

}  // namespace fenceline::detail
