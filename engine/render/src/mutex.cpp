#include "mutex.hpp"

#include <chrono>
#include <thread>

namespace fenceline::detail {

void Mutex::wait() {
  constexpr unsigned head_start = 200;  // looks at the lock, which is time enough for a waiter that is running
  constexpr unsigned spins = 4000;
  constexpr unsigned yields = 200;
  for (unsigned look = 0; look < head_start && waiting_.load(std::memory_order_relaxed) != 0; ++look) {
  }
  waiting_.fetch_add(1, std::memory_order_relaxed);
  for (unsigned look = 0; held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire);
       ++look) {
    if (look >= spins + yields) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    } else if (look >= spins) {
      std::this_thread::yield();
    }
  }
  waiting_.fetch_sub(1, std::memory_order_relaxed);
}

}  // namespace fenceline::detail
