#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace fenceline::detail {

/// A queue of linked blocks. Unlike std::deque it keeps the blocks that it empties, so steady use never allocates;
/// unlike a ring it never moves its elements, so a burst causes no pause.
template <class T, std::size_t block_size = 256>
class Fifo {
 public:
  Fifo() = default;
  Fifo(const Fifo&) = delete;
  Fifo& operator=(const Fifo&) = delete;
  ~Fifo() {
    while (!empty()) pop();
    shrink();
    delete head_;
  }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T& front() const { return head_->cells[first_].value; }
  [[nodiscard]] T& back() const { return tail_->cells[end_ - 1].value; }

  template <class From = T>
  void push(From&& value) {
    if (end_ == block_size) add_block();
    std::construct_at(&tail_->cells[end_++].value, std::forward<From>(value));
    ++size_;
  }

  T pop() {
    T value = std::move(front());
    std::destroy_at(&front());
    if (--size_ == 0) {
      first_ = end_ = 0;
    } else if (++first_ == block_size) {
      Block* used = std::exchange(head_, head_->next);
      used->next = std::exchange(spare_, used);
      first_ = 0;
    }
    return value;
  }

  /// Frees the blocks that it has emptied.
  void shrink() {
    while (spare_ != nullptr) delete std::exchange(spare_, spare_->next);
  }

 private:
  union Cell {
    Cell() {}
    ~Cell() {}
    T value;
  };
  struct Block {
    Block* next;
    Cell cells[block_size];
  };

  [[gnu::noinline]] void add_block() {
    Block* block = spare_ != nullptr ? std::exchange(spare_, spare_->next) : new Block;
    block->next = nullptr;
    (tail_ != nullptr ? tail_->next : head_) = block;
    tail_ = block;
    end_ = 0;
  }

  Block* head_ = nullptr;
  Block* tail_ = nullptr;
  Block* spare_ = nullptr;
  std::size_t first_ = 0;
  std::size_t end_ = block_size;
  std::size_t size_ = 0;
};

}  // namespace fenceline::detail
