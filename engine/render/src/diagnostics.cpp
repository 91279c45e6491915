#include "diagnostics.hpp"

#include <cstdio>
#include <cstdlib>

#include "callbacks.hpp"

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

void seam::report(const DeviceDesc& desc, const Message& message) {
  detail::call_user("on_message", [&] { deliver(desc, message); });
}

namespace detail {

void print_exception(std::string_view callback, std::string_view what) {
  print(text(callback, " threw where the engine cannot pass that on: ", what));
}

std::string describe(Where where) {
  const std::string_view path = where.file_name();
  return text(path.substr(path.find_last_of("/\\") + 1), ":", where.line());
}

std::string named(std::string_view kind, std::string_view name) {
  return name.empty() ? text("an unnamed ", kind) : text(kind, " \"", name, "\"");
}

std::string describe(Extent size) {
  return text(size.width, "x", size.height, size.depth == 1 ? "" : text("x", size.depth));
}

std::string describe(Usage usage) {
  std::string list;
  unsigned bit = 1;
  for (const char* name : {"vertex", "index", "uniform", "indirect", "storage", "sampled", "target"}) {
    if (has(usage, Usage(bit))) list += text(list.empty() ? "" : " | ", "Usage::", name);
    bit *= 2;
  }
  if (has(usage, Usage(bit))) list += text(list.empty() ? "" : " | ", "Usage(", bit, ")");
  return list.empty() ? "Usage::none" : list;
}

std::string describe_bytes(std::uint64_t bytes) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  return bytes < mebibyte ? text(bytes, " bytes")
                          : text(bytes / mebibyte, ".", bytes % mebibyte * 10 / mebibyte, " MiB");
}

Error make_misuse(const Call& call, std::string_view problem) {
  const std::string place = call.where.line() == 0 ? "" : text(" (", describe(call.where), ")");
  return {ErrorCode::misuse, text(call.function, place, ": ", problem)};
}

void announce(const Core& core, const Error& error) {
  if (error.code == ErrorCode::misuse) deliver(core.desc, {MessageKind::misuse, error.message});
}

Error device_is_dropped() { return {ErrorCode::device_lost, "the device has been dropped"}; }

Result<> device_is_lost() { return Error{ErrorCode::device_lost, "the device is lost; drop it and create another"}; }

Error from_backend(Core& core, Error error) {
  if (error.code == ErrorCode::device_lost && !core.lost.exchange(true)) {
    seam::report(core.desc, {MessageKind::device_lost, error.message});
  }
  return error;
}

}  // namespace detail
}  // namespace fenceline
