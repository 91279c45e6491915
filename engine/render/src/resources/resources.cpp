#include "resources/resources.hpp"

#include <algorithm>

namespace fenceline::detail {

void Resources::break_group(const Held& held, GroupHandle group, std::string_view lost_kind, const Provenance& lost) {
  Guarded<GroupKind>& state = guarded(held, group);
  ready_groups_.remove(held, group);
  state.lost = lost;
  state.lost_kind = lost_kind;
  Traits<GroupKind>::retire(held, stores_, of(group).edit(held, group), state);
}

std::string Resources::destroy_leaks(const Held& held) {
  constexpr std::size_t most_listed = 100;
  std::string list;
  std::size_t count = 0;
  for_each(held, [&](auto handle) {
    if (++count <= most_listed)
      list += text("\n  ", describe(handle), ", created at ",
                   detail::describe(of(handle).provenance(held, handle).created));
    destroy(held, handle, Where());
  });
  if (count == 0) return {};
  if (count > most_listed) list += text("\n  and ", count - most_listed, " more");
  return text(count, count == 1 ? " resource was" : " resources were",
              " still alive when the device was dropped:", list);
}

std::vector<ResourceReport> Resources::largest(const Held& held, std::size_t count) {
  std::vector<ResourceReport> largest;  // a heap, with its smallest on top
  constexpr auto by_size = [](const ResourceReport& a, const ResourceReport& b) { return a.bytes > b.bytes; };
  const auto consider = [&](const Footprint& footprint, const Provenance& provenance) {
    if (largest.size() == count) {
      if (count == 0 || footprint.bytes <= largest.front().bytes) return;
      std::ranges::pop_heap(largest, by_size);
      largest.pop_back();
    }
    largest.push_back({provenance.name, footprint.category, footprint.bytes, provenance.created});
    std::ranges::push_heap(largest, by_size);
  };
  for_each(held, [&]<class Kind>(Handle<Kind> handle) {
    if constexpr (requires { Traits<Kind>::footprint; }) {
      if (const auto footprint = Traits<Kind>::footprint(at(handle)))
        consider(*footprint, of(handle).provenance(held, handle));
    }
  });
  std::ranges::sort_heap(largest, by_size);
  return largest;
}

}  // namespace fenceline::detail
