// Cocoa's ownership rules. What `alloc`, `new`, `copy` and `Create` return is ours, and goes into NS::TransferPtr.
// Anything else dies with the current autorelease pool, unless it goes into NS::RetainPtr.
#pragma once

#include <Foundation/Foundation.hpp>
#include <Metal/Metal.hpp>
#include <QuartzCore/QuartzCore.hpp>
#include <string>
#include <string_view>

namespace fenceline::metal {

template <class T>
using Ref = NS::SharedPtr<T>;

/// Calls into the backend come from any thread, so each one that makes or frees an object opens its own pool.
class AutoreleasePool {
 public:
  AutoreleasePool() = default;
  AutoreleasePool(const AutoreleasePool&) = delete;
  ~AutoreleasePool() { pool_->drain(); }

 private:
  NS::AutoreleasePool* pool_ = NS::AutoreleasePool::alloc()->init();
};

/// A new object with its defaults.
template <class T>
Ref<T> make() {
  return NS::TransferPtr(T::alloc()->init());
}

/// An autoreleased string.
inline NS::String* to_metal(std::string_view text) {
  return NS::String::string(std::string(text).c_str(), NS::UTF8StringEncoding);
}

inline std::string describe(const NS::Error* error) {
  return error != nullptr ? error->localizedDescription()->utf8String() : "Metal gave no reason";
}

/// Sets the properties that metal-cpp has no member for.
struct Property : NS::Object {
  template <class Value>
  static void set(const void* object, const char* setter, Value value) {
    sendMessage<void>(object, sel_registerName(setter), value);
  }
};

/// MSL pads a struct to its alignment, which is 16 at most, and Metal wants all of it bound.
constexpr std::uint64_t padded_for_msl(std::uint64_t bytes) { return (bytes + 15) / 16 * 16; }

}  // namespace fenceline::metal
