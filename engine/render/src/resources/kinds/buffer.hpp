#pragma once

#include "resources/registry.hpp"
#include "timeline/arrival.hpp"

namespace fenceline::detail {

// Where the bytes of a read-back are.
struct Delivery {
  enum class Stage : std::uint8_t { being_recorded, submitted, abandoned };
  Stage stage = Stage::being_recorded;
  Queue queue{};  // these two, once it has been submitted
  std::uint64_t value = 0;
};

template <>
struct Traits<BufferKind> {
  static constexpr std::string_view name = "buffer";

  struct Shared {
    std::atomic<const Storage*> storage = nullptr;  // first_storage, until a resize
    const Usage usage{};
    const std::uint32_t alignment = 0;
    Arrival arrival{};
    const Storage first_storage{};

    [[nodiscard]] const Storage& current() const { return *storage.load(std::memory_order_acquire); }
  };

  struct Guarded {
    std::uint64_t last_resize = 0;  // Buffers::resize_count just after it
    Delivery delivery;
  };

  // A transient buffer that is a range of a larger one.
  struct Part {
    Shared own;
    BufferHandle whole;

    [[nodiscard]] const Shared& shared() const { return own; }
  };

  static std::optional<Footprint> footprint(const Shared& buffer) { return buffer.current().footprint(); }

  static void retire(const Held& held, const Stores& stores, Shared& buffer, Guarded&) {
    stores.allocator.retire(held, buffer.current().footprint());
  }

  static void reclaim(const Held& held, const Stores& stores, Shared& buffer, Guarded&, Garbage& garbage) {
    const Storage* storage = &buffer.current();
    stores.moved_storage.reclaim(held, storage, storage != &buffer.first_storage, garbage);
  }
};

}  // namespace fenceline::detail
