#pragma once

#include <list>
#include <unordered_map>

#include "layouts.hpp"

namespace fenceline::vulkan {

// The descriptor sets of groups that are not transient. Each pool serves one layout, so a set that comes back fits the
// next group, and a pool whose sets have all come back can be freed.
class LastingSets {
 public:
  struct Pool;
  struct Set {
    VkDescriptorSet handle{};
    Pool* pool = nullptr;
  };

  explicit LastingSets(const Context& context);
  LastingSets(const LastingSets&) = delete;
  ~LastingSets();

  Result<Set> allocate(const SetLayout& layout);
  static void free(const Set& set);
  // Counts a round, and frees the pools that have been empty for more than `patience` of them.
  void free_idle(std::uint32_t patience);

 private:
  using Pools = std::list<Pool>;  // those with room come first

  Result<> add_pool(Pools& pools, const SetLayout& layout);

  const Context& context_;
  std::unordered_map<const SetLayout*, Pools> pools_;
};

struct LastingSets::Pool {
  Pools* siblings = nullptr;
  Pools::iterator place{};
  VkDescriptorPool handle{};
  std::uint32_t capacity = 0;
  std::uint32_t in_use = 0;
  std::uint32_t idle_rounds = 0;
  std::vector<VkDescriptorSet> spare{};
};

}  // namespace fenceline::vulkan
