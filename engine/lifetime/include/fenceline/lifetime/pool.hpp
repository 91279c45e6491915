#pragma once

#include <atomic>
#include <cstdint>
#include <fenceline/lifetime/fifo.hpp>
#include <fenceline/lifetime/handle.hpp>
#include <memory>

namespace fenceline {

/// Generational pool. A slot goes through acquire, kill and recycle: kill makes its handle stale at once, while the
/// value stays in place for whoever still reads it, until recycle. Values never move, and are reused as they were
/// left, so their strings and vectors keep their capacity. A slot whose generations run out is never reused.
/// Thread safety: find and at take no lock and may run beside anything. Guard the rest with one lock.
template <class Value, class Kind = Value, unsigned generation_bits = 24>
class Pool {
  static_assert(generation_bits >= 1 && generation_bits <= 24);

 public:
  /// The most slots that a pool can have.
  static constexpr std::uint32_t capacity = 1U << 24;

  /// Pools with different tags refuse each other's handles.
  explicit Pool(std::uint16_t tag = 0) : tag_(tag) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    for (std::uint32_t index = 0; index < slot_count_; index += chunk_size) delete &chunk_of(index);
  }

  /// Takes a slot, the one that has been free longest, and calls `fill(handle, value)`. Only then does the handle go
  /// live, so a thread that finds it sees all that `fill` wrote. Returns the null handle if the pool is full.
  template <class Fill>
  [[nodiscard]] Handle<Kind> acquire(Fill&& fill) {
    if (full()) return {};
    if (free_.empty()) add_slot();
    const Handle<Kind> handle = free_.pop();
    if (!free_.empty()) prefetch(at(free_.front()));
    fill(handle, at(handle));
    live(handle.index()).store(handle.bits(), std::memory_order_release);
    ++live_count_;
    return handle;
  }

  /// Takes a slot as it was left. Fill it before another thread can look for it.
  [[nodiscard]] Handle<Kind> acquire() {
    return acquire([](Handle<Kind>, Value&) {});
  }

  /// Whether acquire would fail.
  [[nodiscard]] bool full() const { return free_.empty() && slot_count_ == capacity; }

  /// The value of a live handle; null for any other.
  [[nodiscard, gnu::always_inline]] Value* find(Handle<Kind> handle) const {
    Chunk* chunk = chunks_[handle.index() / chunk_size].load(std::memory_order_acquire);
    const std::uint32_t place = handle.index() % chunk_size;
    if (chunk == nullptr || !handle || chunk->live[place].load(std::memory_order_acquire) != handle.bits())
        [[unlikely]] {
      return nullptr;
    }
    return &chunk->values[place];
  }

  /// The value in the slot of a handle that this pool gave out, alive or not.
  [[nodiscard]] Value& at(Handle<Kind> handle) const {
    return chunk_of(handle.index()).values[handle.index() % chunk_size];
  }

  /// Makes a live handle stale and returns its value; returns null, and changes nothing, for any other.
  Value* kill(Handle<Kind> handle) {
    Value* value = find(handle);
    if (value != nullptr) {
      live(handle.index()).store(0, std::memory_order_release);
      --live_count_;
    }
    return value;
  }

  /// Frees the slot of a killed handle. Call it once for each kill.
  void recycle(Handle<Kind> killed) {
    constexpr std::uint32_t last_generation = (1U << generation_bits) - 1;
    if (killed.generation() < last_generation) free_.push(Handle<Kind>(killed.index(), killed.generation() + 1, tag_));
  }

  /// Whether the handle names one of this pool's slots, alive or not.
  [[nodiscard]] bool owns(Handle<Kind> handle) const {
    return handle && handle.tag() == tag_ && handle.index() < slot_count_;
  }

  /// How many handles are alive.
  [[nodiscard]] std::uint32_t size() const { return live_count_; }

  /// Calls `visit(handle, value)` for each live handle. It may kill handles.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::uint32_t index = 0; index < slot_count_; ++index) {
      if (const Handle<Kind> handle(live(index).load(std::memory_order_relaxed)); handle) visit(handle, at(handle));
    }
  }

 private:
  static constexpr std::uint32_t chunk_size = 1024;
  struct Chunk {
    std::atomic<std::uint64_t> live[chunk_size]{};  // the occupant's whole handle, so one comparison checks it all
    Value values[chunk_size]{};
  };

  [[nodiscard]] Chunk& chunk_of(std::uint32_t index) const {
    return *chunks_[index / chunk_size].load(std::memory_order_acquire);
  }
  [[nodiscard]] std::atomic<std::uint64_t>& live(std::uint32_t index) const {
    return chunk_of(index).live[index % chunk_size];
  }

  // The slot that has been free longest is the coldest, and the caller's lock would wait for each write to it.
  static void prefetch([[maybe_unused]] const Value& value) {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
    constexpr std::size_t bytes = sizeof(Value) < 8 * line ? sizeof(Value) : 8 * line;
    for (std::size_t offset = 0; offset < bytes; offset += line)
      __builtin_prefetch(reinterpret_cast<const char*>(&value) + offset, 1);
#endif
  }

  [[gnu::noinline]] void add_slot() {
    if (slot_count_ % chunk_size == 0) chunks_[slot_count_ / chunk_size].store(new Chunk, std::memory_order_release);
    free_.push(Handle<Kind>(slot_count_++, 1, tag_));
  }

  // Of fixed size, so that readers never see it move.
  const std::unique_ptr<std::atomic<Chunk*>[]> chunks_ = std::make_unique<std::atomic<Chunk*>[]>(capacity / chunk_size);
  // On its own cache line, so that writers do not slow the readers of chunks_.
  alignas(64) detail::Fifo<Handle<Kind>> free_;
  std::uint32_t slot_count_ = 0;
  std::uint32_t live_count_ = 0;
  std::uint16_t tag_;
};

}  // namespace fenceline
