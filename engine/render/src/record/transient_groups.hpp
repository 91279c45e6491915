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

  // Null unless it is one of the last few that have slides. It is quicker than the registry.
  [[nodiscard, gnu::always_inline]] const Traits<GroupKind>::Part* find_recent(GroupHandle group) const {
    return page_ != nullptr ? page_->find(group) : nullptr;
  }

  // Tells it of a group that has been made from these.
  void remember(GroupHandle group, std::span<const Binding> bindings);

  void close(const Held& held, Where where);

 private:
  using Part = Traits<GroupKind>::Part;
  using Page = PartsOf<GroupKind>::Page;

  struct Block {
    seam::BufferAt at;
    std::uint64_t size = 0;
  };
  struct Entry {
    Binding binding;
    Block block;       // if it can slide
    std::size_t rank;  // among the uniform entries
  };
  struct Model {
    GroupHandle handle;
    const Shared<GroupKind>* shared = nullptr;
    std::size_t first_entry = 0;
    std::size_t entry_count = SIZE_MAX;  // so that a blank one is like nothing
  };

  [[nodiscard]] Block block_of(const Binding& binding) const;
  [[nodiscard]] std::uint64_t hash_of(std::span<const Binding> bindings) const;
  bool is_like(const Model& model, std::span<const Binding> bindings, seam::Slides& slides) const;
  GroupHandle add_like_last(seam::Slides slides);
  GroupHandle try_other_models(std::span<const Binding> bindings);

  Resources& resources_;
  const TransientBuffers& buffers_;
  seam::HashIndex index_;  // numbers the models
  std::vector<Model> models_;
  std::vector<Entry> entries_;
  Model last_;
  Page* page_ = nullptr;  // the last of pages_
  bool wants_page_ = false;
  std::vector<Page*> pages_;
};

}  // namespace fenceline::detail
