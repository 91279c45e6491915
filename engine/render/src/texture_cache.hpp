#pragma once

#include <algorithm>
#include <fenceline/seam/backend.hpp>
#include <memory>
#include <vector>

namespace fenceline::detail {

// Reclaimed textures, kept so that the next one of the same description costs no native call.
class TextureCache {
 public:
  std::uint64_t most_bytes = 0;

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  // Takes the texture if there is room for it, and otherwise leaves it with the caller.
  void offer(std::unique_ptr<seam::Texture>& texture, bool on_both_queues) {
    if (bytes_ + texture->allocated_bytes > most_bytes || entries_.size() == most_entries) return;
    bytes_ += texture->allocated_bytes;
    const TextureShape shape = texture->shape;
    entries_.push_back({shape, on_both_queues, round_, std::move(texture)});
  }

  // Takes the newest match, so that any surplus grows old and goes.
  std::unique_ptr<seam::Texture> take(const seam::TextureRequest& request) {
    const auto match = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
      return entry.shape.size == request.shape.size && entry.shape == request.shape &&
             entry.on_both_queues == request.on_both_queues;
    });
    if (match == entries_.rend()) return nullptr;
    auto texture = std::move(match->texture);
    entries_.erase(std::next(match).base());
    bytes_ -= texture->allocated_bytes;
    return texture;
  }

  // Counts one more round, and gives up to `most` textures that have waited for more than `patience` of them.
  void remove_idle(std::uint32_t patience, std::size_t most, std::vector<std::unique_ptr<seam::Texture>>& removed) {
    ++round_;
    auto end = entries_.begin();
    for (; end != entries_.end() && round_ - end->round > patience && removed.size() < most; ++end) {
      bytes_ -= end->texture->allocated_bytes;
      removed.push_back(std::move(end->texture));
    }
    entries_.erase(entries_.begin(), end);
  }

 private:
  static constexpr std::size_t most_entries = 512;  // keeps a search that fails far cheaper than a new texture

  struct Entry {
    TextureShape shape;
    bool on_both_queues;
    std::uint64_t round;
    std::unique_ptr<seam::Texture> texture;
  };

  std::vector<Entry> entries_;  // oldest first
  std::uint64_t bytes_ = 0;
  std::uint64_t round_ = 0;
};

}  // namespace fenceline::detail
