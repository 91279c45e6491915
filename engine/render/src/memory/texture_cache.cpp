#include "memory/texture_cache.hpp"

#include <algorithm>
#include <utility>

#include <fenceline/seam/hash.hpp>

namespace fenceline::detail {

std::uint64_t TextureCache::Hash::operator()(const Key& key) const {
  const TextureShape& shape = key.shape;
  std::uint64_t hash = static_cast<std::uint64_t>(shape.format) << 8 | static_cast<std::uint64_t>(shape.usage);
  for (const std::uint32_t number :
       {shape.size.width, shape.size.height, shape.size.depth * shape.layers, shape.mips}) {
    hash = seam::mix(hash, number);
  }
  return hash ^ hash >> 32;
}

std::unique_ptr<seam::Texture> TextureCache::take(const seam::TextureRequest& request) {
  constexpr std::size_t most_shelves = 256;  // each round visits them all
  const Key key{request.shape, request.shared_by_queues};
  const auto found = shelves_.find(key);
  if (found == shelves_.end()) {
    const std::uint64_t hash = Hash()(key);
    std::uint64_t& asked_before = asked_once_[hash % asked_once_.size()];
    if (asked_before == hash && shelves_.size() < most_shelves) shelves_[key].asked_in_round = round_;
    asked_before = hash;
    return nullptr;
  }
  Shelf& shelf = found->second;
  shelf.asked_in_round = round_;
  if (shelf.entries.empty()) return nullptr;
  auto texture = std::move(shelf.entries.back().texture);
  shelf.entries.pop_back();
  return texture;
}

void TextureCache::offer(std::unique_ptr<seam::Texture>& texture, bool shared_by_queues) {
  const auto found = shelves_.find({texture->shape, shared_by_queues});
  if (found == shelves_.end()) return;
  found->second.entries.push_back({std::move(texture), round_});
}

void TextureCache::remove_idle(std::uint32_t patience, std::size_t most,
                               std::vector<std::unique_ptr<seam::Texture>>& removed) {
  ++round_;
  for (auto shelf = shelves_.begin(); shelf != shelves_.end();) {
    std::vector<Entry>& entries = shelf->second.entries;
    auto end = entries.begin();
    for (; end != entries.end() && round_ - end->round > patience && removed.size() < most; ++end) {
      removed.push_back(std::move(end->texture));
    }
    entries.erase(entries.begin(), end);
    shelf =
        entries.empty() && round_ - shelf->second.asked_in_round > patience ? shelves_.erase(shelf) : std::next(shelf);
  }
}

}  // namespace fenceline::detail
