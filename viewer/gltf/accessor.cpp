#include "gltf/accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "gltf/document.hpp"
#include "support/text.hpp"

namespace viewer::gltf {

namespace {

/// Calls `use` with a value of the component's type.
template <class Use>
auto with_type(Component component, Use use) {
  switch (component) {
    case Component::int8: return use(std::int8_t{});
    case Component::uint8: return use(std::uint8_t{});
    case Component::int16: return use(std::int16_t{});
    case Component::uint16: return use(std::uint16_t{});
    case Component::uint32: return use(std::uint32_t{});
    default: return use(float{});
  }
}

Component component_of(const Json& type) {
  const std::uint64_t code = type.integer();
  if (code < 5120 || code > 5126 || code == 5124) type.reject("is ", code, ", which is not a component type");
  return static_cast<Component>(code);
}

/// MAT2 and MAT3 are left out: nothing that is drawn may have them.
std::uint32_t width_of(std::string_view type) {
  return type == "SCALAR" ? 1 : type == "VEC2" ? 2 : type == "VEC3" ? 3 : type == "VEC4" ? 4 : type == "MAT4" ? 16 : 0;
}

std::uint32_t count_of(const Json& count) {
  constexpr std::uint64_t most = 1 << 30;  // three indices for each still fit in 32 bits
  if (count.integer() > most) count.reject("is ", count.integer(), ", which is past the limit of ", most);
  return static_cast<std::uint32_t>(count.integer());
}

/// Points an accessor at the buffer view that its JSON names.
void attach(Document& document, Accessor& accessor) {
  const Json reference = accessor.json["bufferView"];
  const Blob view = document.view(reference);
  const Json stride = document.views.find(reference)["byteStride"];
  const std::size_t element = accessor.element_bytes();
  accessor.stride = stride.integer(0) == 0 ? element : stride.integer();
  if (accessor.stride < element || accessor.stride > 252) {
    stride.reject("is ", accessor.stride, ", but must be from ", element, " to 252");
  }
  const std::uint64_t offset = accessor.json["byteOffset"].integer(0);
  const std::uint64_t length = accessor.count == 0 ? 0 : (accessor.count - 1ULL) * accessor.stride + element;
  if (!view.holds(offset, length)) {
    accessor.json.reject("is out of range: its ", accessor.count, " elements end at byte ", offset + length,
                         " of a buffer view of ", view.size());
  }
  accessor.bytes = view.slice(offset, length);
}

template <class Out, class In>
void convert(const Accessor& accessor, Out* out) {
  const std::uint8_t* element = accessor.bytes->data();
  for (std::size_t index = 0; index < accessor.count; ++index) {
    for (std::size_t component = 0; component < accessor.width; ++component) {
      In value;
      std::memcpy(&value, element + index * accessor.stride + component * sizeof(In), sizeof(In));
      *out = static_cast<Out>(value);  // NOLINT(bugprone-signed-char-misuse): these are numbers
      if constexpr (std::is_floating_point_v<Out> && std::is_integral_v<In>) {
        if (accessor.normalized) *out = std::max(*out / static_cast<Out>(std::numeric_limits<In>::max()), Out{-1});
      }
      ++out;
    }
  }
}

template <class Out>
std::vector<Out> read(const Accessor& accessor) {
  std::vector<Out> values(std::size_t{accessor.count} * accessor.width);
  if (accessor.bytes) with_type(accessor.component, [&]<class In>(In) { convert<Out, In>(accessor, values.data()); });
  if (accessor.sparse.empty()) return values;

  const std::vector<std::uint32_t> targets = accessor.sparse[0].integers();
  const std::vector<Out> replacements = read<Out>(accessor.sparse[1]);
  const std::size_t width = accessor.width;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (targets[index] >= accessor.count) {
      accessor.sparse[0].json.reject("holds ", targets[index], ", which is out of range for ", accessor.count,
                                     " elements");
    }
    std::copy_n(&replacements[index * width], width, &values[targets[index] * width]);
  }
  return values;
}

}  // namespace

Accessor Accessor::describe(const Document& document, const Json& reference, std::uint32_t fewest, std::uint32_t most) {
  const Json& json = document.accessors.find(reference);
  const std::string_view type = json["type"].text();
  const std::uint32_t width = width_of(type);
  if (width < fewest || width > most) reference.reject("cannot be an accessor of type ", printable(type));
  return {json, count_of(json["count"]), width, component_of(json["componentType"]), json["normalized"].flag()};
}

Accessor Accessor::open(Document& document, const Json& reference, std::uint32_t fewest, std::uint32_t most) {
  Accessor accessor = describe(document, reference, fewest, most);
  if (accessor.json["bufferView"]) attach(document, accessor);
  if (const Json sparse = accessor.json["sparse"]) {
    const std::uint32_t count = count_of(sparse["count"]);
    accessor.sparse = {{sparse["indices"], count, 1, component_of(sparse["indices"]["componentType"])},
                       {sparse["values"], count, accessor.width, accessor.component, accessor.normalized}};
    for (Accessor& part : accessor.sparse) attach(document, part);
  }
  return accessor;
}

Accessor Accessor::open_leading(Document& document, const Json& reference, std::uint32_t width) {
  Accessor accessor = open(document, reference, width, width);
  if (!accessor.bytes) document.implicit_elements.spend(accessor.json, accessor.count);
  return accessor;
}

std::vector<float> Accessor::floats() const { return read<float>(*this); }

std::vector<std::uint32_t> Accessor::integers() const {
  if (component != Component::uint8 && component != Component::uint16 && component != Component::uint32) {
    json.reject("must hold unsigned integers");
  }
  return read<std::uint32_t>(*this);
}

std::size_t Accessor::element_bytes() const {
  return width * with_type(component, [](auto value) { return sizeof value; });
}

}  // namespace viewer::gltf
