#pragma once

#include <fenceline/lifetime/pool.hpp>

#include "base/spares.hpp"
#include "timeline/deletions.hpp"

namespace fenceline::detail {

// Handles that stand for a part of another resource, for transient buffers and groups. A recording borrows them by the
// page and fills them without the lock. A page dies as a whole, and is reclaimed under the rule like any resource.
template <class Kind, class Part>
class Parts : Retirer {
 public:
  static constexpr std::uint32_t page_size = 256;

  class Page {
   public:
    [[nodiscard]] bool is_full() const { return count_.load(std::memory_order_relaxed) == page_size; }

    // For the thread that has borrowed it. `make(place)` returns the Part that will be at `place`.
    template <class Make>
    [[gnu::always_inline]] Handle<Kind> add(Make make) {
      const std::uint32_t index = count_.load(std::memory_order_relaxed);
      Part* place = &(*parts_)[index];
      ::new (place) Part(make(*place));
      count_.store(index + 1, std::memory_order_release);
      return Handle<Kind>(first_.bits() + index);
    }

    // For that thread too. Null unless the handle is on this page.
    [[nodiscard, gnu::always_inline]] const Part* find(Handle<Kind> handle) const {
      const std::uint64_t index = handle.bits() - first_.bits();
      return index < count_.load(std::memory_order_relaxed) ? &(*parts_)[index] : nullptr;
    }

   private:
    friend class Parts;
    Handle<Kind> first_;
    std::unique_ptr<std::array<Part, page_size>> parts_;
    std::atomic<std::uint32_t> count_ = 0;
    const void* borrower_ = nullptr;
    Where closed_;
    std::uint64_t closed_in_frame_ = 0;
  };

  // The tag is not that of the whole resources.
  Parts(std::uint16_t tag, Deletions& deletions) : pages_(tag), deletions_(deletions), tag_(tag) {}

  // Null if every handle is in use.
  Page* lend(const Held& held, const void* borrower) {
    deletions_.note_creation(held);
    const Handle<Page> lent = pages_.acquire([&](Handle<Page> handle, Page& page) {
      page.first_ = Handle<Kind>(handle.index() * page_size, handle.generation(), tag_);
      page.parts_ = spares_.take(held);
      page.count_.store(0, std::memory_order_relaxed);
      page.borrower_ = borrower;
    });
    if (lent.index() < Pool<Page>::capacity / page_size) return &pages_.at(lent);
    retire(held, lent);
    return nullptr;
  }
  void take_back(const Held& held, Page& page, Where where, std::uint64_t frame) {
    page.closed_ = where;
    page.closed_in_frame_ = frame;
    retire(held, page_of(page.first_));
  }
  void sweep(Lock& lock, Sweep which) { spares_.sweep(lock, which); }

  [[nodiscard]] bool is_part(Handle<Kind> handle) const { return handle.tag() == tag_ && handle; }

  // Null unless the handle is alive; and, for the second, on a page of that borrower's.
  [[nodiscard, gnu::always_inline]] const Part* find(Handle<Kind> handle) const {
    return find_in(pages_.find(page_of(handle)), handle);
  }
  [[nodiscard, gnu::always_inline]] const Part* find(Handle<Kind> handle, const void* borrower) const {
    const Page* page = pages_.find(page_of(handle));
    return page != nullptr && page->borrower_ == borrower ? find_in(page, handle) : nullptr;
  }
  // For one that has not been reclaimed, alive or not.
  [[nodiscard]] const Part& at(Handle<Kind> handle) const {
    return (*pages_.at(page_of(handle)).parts_)[handle.index() % page_size];
  }

  // For a handle that is not alive. It is empty for one of another device.
  [[nodiscard]] std::string obituary(const Held&, Handle<Kind> handle, std::string_view kind) const {
    if (!pages_.owns(page_of(handle))) return {};
    const Page& page = pages_.at(page_of(handle));
    const std::string start = text(named(kind, "transient"), " was destroyed");
    if (page.first_.generation() != handle.generation()) return start + " as its recording closed";
    return text(start, " in frame ", page.closed_in_frame_, ", as its recording (", describe(page.closed_), ") closed");
  }

 protected:
  ~Parts() = default;

 private:
  static_assert(std::is_trivially_destructible_v<Part>);

  static Handle<Page> page_of(Handle<Kind> handle) {
    return Handle<Page>(handle.bits() - handle.index() + handle.index() / page_size);
  }
  [[gnu::always_inline]] static const Part* find_in(const Page* page, Handle<Kind> handle) {
    const std::uint32_t index = handle.index() % page_size;
    return page != nullptr && index < page->count_.load(std::memory_order_acquire) ? &(*page->parts_)[index] : nullptr;
  }

  void retire(const Held& held, Handle<Page> page) {
    pages_.kill(page);
    deletions_.retire(held, *this, {.handle_bits = page.bits()});
  }
  void reclaim(const Held& held, Item item, Garbage&) override {
    const Handle<Page> page(item.handle_bits);
    spares_.give(held, std::move(pages_.at(page).parts_));
    pages_.recycle(page);
  }

  Pool<Page> pages_;
  Deletions& deletions_;
  Spares<std::array<Part, page_size>> spares_;
  const std::uint16_t tag_;
};

}  // namespace fenceline::detail
