#pragma once

#include <atomic>
#include <functional>
#include <string_view>

#include "app/options.hpp"

namespace viewer {

/// Prints a line on standard error, under the program's name.
void report(std::string_view text);

/// Prints and counts a device's messages. It must outlive the device, which may send some as it is destroyed.
class Diagnostics {
 public:
  /// The device that the options ask for, with its messages sent here.
  fenceline::DeviceDesc device_desc(const Options& options);
  /// Runs a step. If that throws, it reports the cause and returns false.
  bool attempt(const std::function<void()>& step);

  [[nodiscard]] std::uint64_t validation_messages() const { return validation_messages_; }
  /// 1 after a failed attempt, a validation message, a misuse, a leak or the loss of the device.
  [[nodiscard]] int exit_status() const { return failed_ ? 1 : 0; }

 private:
  std::atomic<std::uint64_t> validation_messages_ = 0;
  std::atomic<bool> failed_ = false;
};

}  // namespace viewer
