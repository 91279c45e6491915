#pragma once

#include <cstddef>
#include <functional>

namespace viewer {

/// Calls `work` with each index below `count`, on every core. An exception stops the rest, and is thrown again here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace viewer
