#include "check.hpp"

#include <cstring>

namespace fenceline::bench {
namespace {

constexpr std::uint32_t earlier_step = timed_steps + 1;
constexpr std::uint32_t last_step = earlier_step + 6;

// The frames before the last are still in flight when it is recorded, and have other data.
std::vector<Contents> results_after(std::initializer_list<std::uint32_t> steps, Plan& plan, Player& player) {
  for (const std::uint32_t step : steps) {
    plan.turn_dials(step);
    player.frame();
  }
  std::vector<Contents> results;
  for (const Index texture : plan.result_textures) {
    const TextureDesc& desc = plan.textures[texture];
    player.read_texture(texture, results.emplace_back(packed_bytes(desc.format, desc.size)));
  }
  for (const Index buffer : plan.result_buffers)
    player.read_buffer(buffer, results.emplace_back(plan.buffers[buffer].size()));
  return results;
}

std::size_t bytes_apart(const Contents& one, const Contents& other, int levels) {
  if (one.size() != other.size()) return std::max(one.size(), other.size());
  std::size_t count = 0;
  for (std::size_t at = 0; at < one.size(); ++at)
    count += std::abs(std::to_integer<int>(one[at]) - std::to_integer<int>(other[at])) > levels ? 1 : 0;
  return count;
}

bool agree(const Contents& one, const Contents& other, Tolerance tolerance) {
  return static_cast<double>(bytes_apart(one, other, tolerance.levels)) <=
         tolerance.share * static_cast<double>(one.size());
}

// Whether nearly every texel is like the one before it.
bool is_blank(const Contents& contents) {
  std::size_t changes = 0;
  for (std::size_t at = 4; at < contents.size(); at += 4)
    changes += std::memcmp(&contents[at], &contents[at - 4], 4) != 0 ? 1 : 0;
  return changes < contents.size() / 4 / 500;
}

}  // namespace

Reference::Reference(Plan& plan, Player& raw) : plan_(plan) {
  const std::vector<Contents> stale = results_after({earlier_step}, plan, raw);
  expected_ = results_after({last_step}, plan, raw);
  for (std::size_t index = 0; index < expected_.size() && own_fault_.empty(); ++index) {
    if (is_blank(expected_[index])) {
      own_fault_ = "result " + std::to_string(index) + " is blank";
    } else if (agree(expected_[index], stale[index], translated_shaders)) {
      own_fault_ = "result " + std::to_string(index) + " does not change from frame to frame";
    }
  }
}

std::string Reference::fault_of(Player& player, Tolerance tolerance) const {
  const std::vector<Contents> results = results_after({timed_steps, earlier_step, last_step}, plan_, player);
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (agree(results[index], expected_[index], tolerance)) continue;
    return "result " + std::to_string(index) + " differs from raw's in " +
           std::to_string(bytes_apart(results[index], expected_[index], tolerance.levels)) + " of " +
           std::to_string(expected_[index].size()) + " bytes";
  }
  return {};
}

}  // namespace fenceline::bench
