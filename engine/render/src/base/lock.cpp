#include "base/lock.hpp"

namespace fenceline::detail {

void Job::wait_until_free(Lock& lock) {
  constexpr unsigned looks = 4000;  // most turns are over sooner than a thread could be woken
  lock.without([&] {
    for (unsigned look = 0; look < looks && taken_.load(std::memory_order_relaxed); ++look) {
    }
  });
  while (is_taken(lock)) done_.wait(lock);
}

}  // namespace fenceline::detail
