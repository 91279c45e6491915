#pragma once

#include <bit>
#include <fenceline/render/group.hpp>
#include <fenceline/render/result.hpp>
#include <unordered_map>

namespace fenceline::seam {

/// One native sampler for each description, for the life of the device. Thread safety: that of Group::fill.
template <class Native>
class SamplerCache {
 public:
  /// Calls `create()`, which gives a Result<Native>, for a description that is new.
  template <class Create>
  Result<Native> get(const Sampler& sampler, Create create) {
    const std::uint64_t key = key_of(sampler);
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    Result<Native> created = create();
    if (created) known_.emplace(key, *created);
    return created;
  }

  [[nodiscard]] const std::unordered_map<std::uint64_t, Native>& all() const { return known_; }

 private:
  static std::uint64_t key_of(const Sampler& sampler) {
    const auto& [magnify, minify, mip, wrap_u, wrap_v, wrap_w, anisotropy, compare] = sampler;
    const auto byte = [](auto value) { return static_cast<std::uint8_t>(value); };
    return std::bit_cast<std::uint64_t>(std::array{byte(magnify), byte(minify), byte(mip), byte(wrap_u), byte(wrap_v),
                                                   byte(wrap_w), anisotropy, byte(compare ? byte(*compare) + 1 : 0)});
  }

  std::unordered_map<std::uint64_t, Native> known_;
};

}  // namespace fenceline::seam
