#include "transfer/direct_writes.hpp"

namespace fenceline::detail {

void DirectWrites::add(std::byte* target, std::span<const std::byte> data) {
  if (count_ == writes_.size() || used_ + data.size() > bytes_.size()) write_all();
  writes_[count_++] = {target, data.size()};
  std::memcpy(&bytes_[std::exchange(used_, used_ + data.size())], data.data(), data.size());
}

void DirectWrites::write_all() {
  const std::byte* next = bytes_.data();
  for (const Write& write : std::span(writes_.data(), count_)) {
    std::memcpy(write.target, next, write.size);
    next += write.size;
  }
  count_ = used_ = 0;
  seam::publish_mapped_writes();
}

}  // namespace fenceline::detail
