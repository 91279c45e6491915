// Copies of the little that a draw needs of most buffers and groups. Each is one read from the cache, where going
// through a slot takes three in a row. What is not here is still found the usual way.
#pragma once

#include <atomic>
#include <bit>

#include <memory>

#include "memory/buffer_pool.hpp"
#include "resources/group_forms.hpp"

namespace fenceline::detail {

// Where a buffer lies, for a draw that reads its vertices or indices.
struct Geometry {
  seam::Buffer* buffer = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t vertex_bytes = 0;  // each is 0 if it lacks that usage
  std::uint32_t index_bytes = 0;

  static constexpr std::uint64_t reach = INT32_MAX;

  [[nodiscard]] static bool can_describe(const Storage& storage) { return storage.at.offset + storage.size <= reach; }
  [[nodiscard]] static Geometry of(const Storage& storage, Usage usage) {
    const auto size = static_cast<std::uint32_t>(storage.size);
    return {storage.at.buffer, static_cast<std::uint32_t>(storage.at.offset), has(usage, Usage::vertex) ? size : 0,
            has(usage, Usage::index) ? size : 0};
  }
};

// Of a group's form.
struct ReadyForm {
  const FormLayout* layout = nullptr;
  seam::GroupUnits units{};
  const seam::Group* native = nullptr;
  BlockRanks ranks{};
};

template <class Kind, class Value, std::uint32_t capacity>
class Ready {
 public:
  // At most once for each handle, so that an entry, like a slot, stays as it is until its resource is reclaimed.
  void add(const Held&, Handle<Kind> handle, const Value& value) {
    if (handle.index() >= capacity) return;
    Entry& entry = (*entries_)[handle.index()];
    entry.value = value;
    entry.key.store(~handle.bits(), std::memory_order_release);
  }
  void remove(const Held&, Handle<Kind> handle) {
    if (handle.index() < capacity) (*entries_)[handle.index()].key.store(0, std::memory_order_release);
  }

  [[nodiscard, gnu::always_inline]] const Value* find(Handle<Kind> handle) const {
    const Entry& entry = (*entries_)[handle.index() % capacity];
    return entry.key.load(std::memory_order_acquire) == ~handle.bits() ? &entry.value : nullptr;
  }

 private:
  struct alignas(std::bit_ceil(sizeof(Value) + 8)) Entry {
    std::atomic<std::uint64_t> key = 0;  // inverted, so that the null handle finds nothing
    Value value;
  };

  const std::unique_ptr<std::array<Entry, capacity>> entries_ = std::make_unique<std::array<Entry, capacity>>();
};

// Only for live resources that ask nothing more of a draw: the GPU does not write them or what they name, no other
// queue fills that, and it has never moved.
using ReadyBuffers = Ready<BufferKind, Geometry, 1 << 15>;
// The first form of a group that is bound, and the first that is in a record.
struct ReadyGroups : std::array<Ready<GroupKind, ReadyForm, 1 << 13>, 2> {
  void remove(const Held& held, GroupHandle group) {
    for (auto& forms : *this) forms.remove(held, group);
  }
};

}  // namespace fenceline::detail
