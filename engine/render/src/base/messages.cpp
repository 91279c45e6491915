// Where errors and messages come out.
#include <cstdio>
#include <cstdlib>

#include "base/callbacks.hpp"
#include "base/context.hpp"

namespace fenceline {
namespace {

void print(std::string_view line) {
  std::fprintf(stderr, "fenceline: %.*s\n", static_cast<int>(line.size()), line.data());
}

void deliver(const DeviceDesc& desc, const Message& message) {
  if (desc.on_message) {
    desc.on_message(message);
  } else {
    print(message.text);
  }
}

}  // namespace

Result<>::Result(const Error& error) : error_(new Error(error)) {}

const Error& Result<>::error() const {
  if (error_ == nullptr) abort_with({ErrorCode::misuse, "Result::error: the call succeeded"});
  return *error_;
}

void Result<>::free(const Error* error) { delete error; }

void abort_with(const Error& error) {
  print(error.message);
  std::abort();
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  double value = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; value >= 1024 && unit + 1 < units.size(); ++unit) value /= 1024;
  char text[32];
  std::snprintf(text, sizeof text, "%.1f %s", value, units[unit]);
  return text;
}

void seam::report(const DeviceDesc& desc, const Message& message) {
  detail::call_user("on_message", [&] { deliver(desc, message); });
}

void detail::print_exception(std::string_view callback, std::string_view what) {
  print(text(callback, " threw where the engine cannot pass that on: ", what));
}

void detail::Context::announce(const Error& error) const {
  if (error.code == ErrorCode::misuse) deliver(desc_, {MessageKind::misuse, error.message});
}

}  // namespace fenceline
