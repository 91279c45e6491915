#pragma once

#include <fenceline/seam/hash.hpp>

#include "record/transient_buffers.hpp"

namespace fenceline::detail {

// Finds the earlier transient group of a recording that a new one is like. If they differ at most in which of its
// transient buffers their first two uniform entries name, the new one is only a pair of offsets: it needs no lock, no
// checks of its other entries, and nothing native.
class TransientGroups {
 public:
  TransientGroups(const RecordingServices& services, const TransientBuffers& buffers)
      : resources_(services.resources), buffers_(buffers) {}

  // Null if there is no such group, or if it needs the lock.
  GroupHandle try_add(std::span<const Binding> bindings);
  // The same, but it gets what it needs.
  GroupHandle try_add(const Held& held, std::span<const Binding> bindings);

  // Tells it of a group that has been made from these.
  void remember(GroupHandle group, std::span<const Binding> bindings);

  void close(const Held& held, Where where);

 private:
  using Part = Traits<GroupKind>::Part;
  using Page = PartsOf<GroupKind>::Page;

  // What stays of an entry that may slide.
  struct Block {
    std::uint32_t entry = max_bindings;
    std::uint32_t size = 0;
    seam::BufferAt at;
  };
  struct Key {
    std::uint64_t hash = 0;
    std::array<Block, seam::Slides().size()> blocks{};
  };
  struct Model {
    Key key;
    GroupHandle handle;
    const Shared<GroupKind>* shared = nullptr;
    std::size_t first_binding = 0;
    std::size_t binding_count = 0;
  };

  [[nodiscard]] Key key_of(std::span<const Binding> bindings) const;
  [[nodiscard]] bool is_like(const Model& model, const Key& key, std::span<const Binding> bindings) const;

  Resources& resources_;
  const TransientBuffers& buffers_;
  seam::HashIndex index_;  // numbers the models
  std::vector<Model> models_;
  std::vector<Binding> bindings_;
  Page* page_ = nullptr;  // the last of pages_
  bool wants_page_ = false;
  std::vector<Page*> pages_;
};

}  // namespace fenceline::detail
