#pragma once

#include <array>
#include <cstring>
#include <fenceline/seam/objects.hpp>

#include "base/lock.hpp"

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

  // The caller keeps the target from being freed. More than `largest` is written at once, with the lock let go.
  void write(Lock& lock, std::byte* target, Bytes data) {
    if (data.size() > largest) return lock.without([=] { write_mapped(target, data); });
    if (!data.empty()) add(target, {data.data(), data.size()});
  }
  void flush(const Held&) {
    if (count_ > 0) write_all();
  }

 private:
  struct Write {
    std::byte* target;
    std::size_t size;
  };

  void add(std::byte* target, std::span<const std::byte> data);
  void write_all();

  std::size_t count_ = 0;
  std::size_t used_ = 0;
  std::array<Write, 128> writes_;
  std::array<std::byte, 4 * largest> bytes_;
};

}  // namespace fenceline::detail
