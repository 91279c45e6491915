#include "resources/pipeline_cache.hpp"

#include <bit>
#include <cstring>

#include <fenceline/seam/hash.hpp>

namespace fenceline::detail {
namespace {

// It need not be the same in the next build of the program: a cache that fails it is only ignored.
std::uint64_t checksum_of(const seam::Backend& backend, std::span<const std::byte> cache) {
  const std::hash<std::string_view> hash;
  return seam::mix(hash(backend.info.backend), hash({reinterpret_cast<const char*>(cache.data()), cache.size()}));
}

}  // namespace

Result<std::vector<std::byte>> save_pipeline_cache(seam::Backend& backend) {
  auto cache = backend.save_pipeline_cache();
  FENCELINE_TRY(cache);
  const auto checksum = std::bit_cast<std::array<std::byte, sizeof(std::uint64_t)>>(checksum_of(backend, *cache));
  cache->insert(cache->end(), checksum.begin(), checksum.end());
  return cache;
}

void load_pipeline_cache(seam::Backend& backend, Bytes saved) {
  std::uint64_t checksum = 0;
  if (saved.size() < sizeof checksum) return;
  const std::span cache(saved.data(), saved.size() - sizeof checksum);
  std::memcpy(&checksum, saved.data() + cache.size(), sizeof checksum);
  if (checksum == checksum_of(backend, cache)) backend.load_pipeline_cache(cache);
}

}  // namespace fenceline::detail
