#pragma once

#include <cstring>
#include <vector>

#include "context.hpp"

namespace fenceline::vulkan {

// Writes the commands of a pass to a command buffer, or holds them back. The barrier before a render pass depends on
// what its draws read, which is known only once they have been recorded.
class Writer {
 public:
  explicit Writer(const Context& context) : context_(context) {}

  void begin_list(VkCommandBuffer commands) { commands_ = commands; }

  // Calls `command(context, commands)`, now or later. It must own all that it needs.
  template <class Command>
  [[gnu::always_inline]] void write(const Command& command) {
    write([=](const Context& vk, VkCommandBuffer commands, const std::byte*) { command(vk, commands); }, {});
  }
  // The same, with a copy of some bytes as a third argument.
  template <class Command>
  [[gnu::always_inline]] void write(const Command& command, std::span<const std::byte> bytes) {
    if (holding_) return keep(command, bytes);
    command(context_, commands_, bytes.data());
  }

  void hold() { holding_ = true; }
  [[nodiscard]] bool is_holding() const { return holding_; }
  // A pass this long hides the cost of a barrier that it may not need.
  [[nodiscard]] bool holds_enough() const { return used_ > enough; }

  void release() {
    holding_ = false;
    for (std::size_t at = 0, end = std::exchange(used_, 0); at < end;) {
      const Header& header = *std::launder(reinterpret_cast<const Header*>(&held_[at]));
      header.replay(context_, commands_, &held_[at + sizeof header]);
      at += header.size;
    }
  }

 private:
  static constexpr std::size_t enough = 16 << 10;

  struct Header {
    void (*replay)(const Context&, VkCommandBuffer, const std::byte*);
    std::size_t size;
  };

  static constexpr std::size_t padded(std::size_t size) { return (size + alignof(Header) - 1) & -alignof(Header); }

  template <class Command>
  [[gnu::always_inline]] void keep(const Command& command, std::span<const std::byte> bytes) {
    static_assert(std::is_trivially_copyable_v<Command> && alignof(Command) <= alignof(Header));
    const std::size_t size = sizeof(Header) + padded(sizeof command + bytes.size());
    if (used_ + size > held_.size()) [[unlikely]]
      grow(size);
    std::byte* const at = &held_[std::exchange(used_, used_ + size)];
    ::new (at) Header{&replay<Command>, size};
    ::new (at + sizeof(Header)) Command(command);
    if (!bytes.empty()) std::memcpy(at + sizeof(Header) + sizeof command, bytes.data(), bytes.size());
  }
  [[gnu::noinline]] void grow(std::size_t size) { held_.resize(used_ + size + enough); }

  template <class Command>
  static void replay(const Context& context, VkCommandBuffer commands, const std::byte* at) {
    (*std::launder(reinterpret_cast<const Command*>(at)))(context, commands, at + sizeof(Command));
  }

  const Context& context_;
  VkCommandBuffer commands_{};
  bool holding_ = false;
  std::size_t used_ = 0;
  std::vector<std::byte> held_;
};

}  // namespace fenceline::vulkan
