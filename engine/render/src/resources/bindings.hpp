// One binding of a group: which resource it names, and whether it may.
#pragma once

#include "resources/resources.hpp"

namespace fenceline::detail {

// Calls `visit(handle)` with the resource that a binding names, and returns what that does. A binding that is of no
// known type is a misuse.
template <class Visit>
auto with_resource(const Binding& binding, const Call& call, Visit&& visit) -> decltype(visit(BufferHandle())) {
  switch (binding.type) {
    case BindingType::uniform_buffer:
    case BindingType::storage_buffer: return visit(binding.buffer.buffer);
    case BindingType::sampled_texture:
    case BindingType::storage_texture: return visit(binding.texture);
    case BindingType::none: break;
  }
  return misuse(call, "a binding has no type; make it with uniform, storage or sampled");
}

// A buffer whose storage is about to change.
struct Moving {
  BufferHandle buffer{};
  const Storage* to = nullptr;
};

// Checks a binding, and works out its defaults.
Result<seam::Binding> resolve(const Held& held, Resources& resources, const Limits& limits, const Binding& binding,
                              Moving moving, const Call& call);

// What a resolved binding is in a shader's eyes.
[[nodiscard]] seam::BindingShape shape_of(const seam::Binding& binding);

}  // namespace fenceline::detail
