#pragma once

#include <fenceline/seam/backend.hpp>
#include <memory>
#include <unordered_map>
#include <vector>

namespace fenceline::detail {

// Reclaimed textures, kept so that the next one of the same description costs no native call. Only descriptions that
// have been asked for twice are kept, so sizes that never repeat cost no memory.
class TextureCache {
 public:
  // Takes the newest match, so that any surplus grows old and goes.
  std::unique_ptr<seam::Texture> take(const seam::TextureRequest& request);
  // Takes the texture if it is wanted, and otherwise leaves it with the caller.
  void offer(std::unique_ptr<seam::Texture>& texture, bool shared_by_queues);
  // Counts one more round, and gives up to `most` textures that have waited for more than `patience` of them.
  void remove_idle(std::uint32_t patience, std::size_t most, std::vector<std::unique_ptr<seam::Texture>>& removed);

 private:
  struct Key {
    TextureShape shape;
    bool shared_by_queues;
    friend bool operator==(const Key&, const Key&) = default;
  };
  struct Hash {
    std::uint64_t operator()(const Key& key) const;
  };
  struct Entry {
    std::unique_ptr<seam::Texture> texture;
    std::uint64_t round;
  };
  struct Shelf {
    std::vector<Entry> entries;  // oldest first
    std::uint64_t asked_in_round = 0;
  };

  std::unordered_map<Key, Shelf, Hash> shelves_;
  std::array<std::uint64_t, 1024> asked_once_{};  // hashes, each in the place that it picks
  std::uint64_t round_ = 0;
};

}  // namespace fenceline::detail
