#pragma once

#include <fenceline/lifetime/handle.hpp>
#include <fenceline/lifetime/unique_handle.hpp>
#include <source_location>
#include <type_traits>

namespace fenceline {

/// A place in the caller's code, for messages. Leave every parameter of this type to its default.
using Where = std::source_location;

/// Plain handles: free to copy, checked at each use, and stale once their resource is destroyed.
using BufferHandle = Handle<struct BufferKind>;
using TextureHandle = Handle<struct TextureKind>;
using GroupHandle = Handle<struct GroupKind>;
using PipelineHandle = Handle<struct PipelineKind>;

namespace detail {

template <class... Kinds>
struct KindList {
  template <class Kind>
  static constexpr std::uint8_t index_of() {
    static_assert((std::is_same_v<Kind, Kinds> || ...), "this is no handle of a Device's");
    std::uint8_t index = 0;
    (void)((!std::is_same_v<Kind, Kinds> && ++index) && ...);
    return index;
  }
};
// Every kind of resource. The engine's registries, reports and clean-up all follow from this list.
using AllKinds = KindList<BufferKind, TextureKind, GroupKind, PipelineKind>;

struct AnyHandle {
  template <class Kind>
  AnyHandle(Handle<Kind> handle) : bits(handle.bits()), kind(AllKinds::index_of<Kind>()) {}

  std::uint64_t bits;
  std::uint8_t kind;
};

class Core;
void drop(Core& core, AnyHandle handle, Where where);
void disown(Core& core);

}  // namespace detail

/// Owns a resource, and converts to its plain handle. Dropping it kills the handle at once and retires the resource.
/// Thread safety: drop it at any time, on any thread, even after the Device.
template <class Kind>
class Owner {
 public:
  Owner() = default;
  Owner(detail::Core& core, Handle<Kind> handle) : owned_(handle, Drop{&core}) {}

  /// The plain handle; null if nothing is owned.
  [[nodiscard]] Handle<Kind> handle() const { return owned_.get(); }
  operator Handle<Kind>() const { return handle(); }
  /// Whether it owns a resource.
  explicit operator bool() const { return static_cast<bool>(owned_); }

  /// Drops the resource. Unlike the destructor, it lets later messages say where.
  void reset(Where where = Where::current()) {
    if (owned_) detail::drop(*owned_.get_deleter().core, owned_.release(), where);
  }

  /// Gives up ownership: pass the handle to Device::destroy when it is no longer needed.
  [[nodiscard]] Handle<Kind> release() {
    if (owned_) detail::disown(*owned_.get_deleter().core);
    return owned_.release();
  }

 private:
  struct Drop {
    void operator()(Handle<Kind> handle) const { detail::drop(*core, handle, Where()); }
    detail::Core* core;
  };
  unique_handle<Handle<Kind>, Drop> owned_;
};

/// The kinds of resource.
using Buffer = Owner<BufferKind>;
using Texture = Owner<TextureKind>;
using Group = Owner<GroupKind>;
using Pipeline = Owner<PipelineKind>;

}  // namespace fenceline
