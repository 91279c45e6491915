#pragma once

#include <functional>

#include "base/context.hpp"

namespace fenceline::detail {

// What could not be had, for the user's callback and for the error.
struct Need {
  std::string_view kind;
  std::string_view name;
  std::uint64_t bytes = 0;  // 0 for what only the driver knows the size of
};

// What anything that can run out does before it fails. Freeing memory takes nearly every other part of the device, so
// the steps are in schedule/pressure.hpp, and reach the folders below it through this one callback.
class Relief {
 public:
  using Attempt = std::function<Result<>()>;
  // Frees what it can, and repeats the attempt, until that succeeds or nothing is left to try.
  using Steps = std::function<Result<>(Lock&, const Need&, Error first_failure, const Attempt&)>;

  explicit Relief(Steps steps) : steps_(std::move(steps)) {}

  // Returns the first result of `attempt()` that is no lack of memory, or else an error that explains the lack.
  template <class Function>
  auto retry(Lock& lock, const Need& need, Function attempt) -> decltype(attempt()) {
    auto result = attempt();
    if (result) [[likely]]
      return result;
    const Result<> relieved = steps_(lock, need, result.error(), [&]() -> Result<> {
      result = attempt();
      FENCELINE_TRY(result);
      return {};
    });
    if (!relieved) result = relieved.error();
    return result;
  }

 private:
  Steps steps_;
};

}  // namespace fenceline::detail
