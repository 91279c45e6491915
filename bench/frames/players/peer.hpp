// What the players of other libraries share.
#pragma once

#include "player.hpp"

namespace fenceline::bench {

// The same shader, as it was built for a peer.
inline const Shader& in_dialect(std::span<const Shader> dialect, const Shader& shader) {
  return *std::ranges::find(dialect, shader.name, &Shader::name);
}

inline void refuse_threads(const Plan& plan) {
  if (plan.threaded) throw CannotPlay("its player records on one thread");
}

// Releases objects, the last first, even if the constructor that made them throws.
class Releases {
 public:
  Releases() = default;
  Releases(const Releases&) = delete;
  ~Releases() {
    for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
  }

  template <class Object>
  Object* hold(Object* object, auto release) {
    releases_.emplace_back([=] { release(object); });
    return object;
  }

 private:
  std::vector<std::function<void()>> releases_;
};

}  // namespace fenceline::bench
