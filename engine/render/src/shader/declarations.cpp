#include "shader/declarations.hpp"

#include <algorithm>

namespace fenceline::detail {
namespace {

using namespace seam::spirv;
using enum Op;
using seam::Declaration;
using seam::text;

std::optional<Format> format_of(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  switch (format) {
    case Unknown: return Format::none;
    case R8: return Format::r8_unorm;
    case Rg8: return Format::rg8_unorm;
    case Rgba8: return Format::rgba8_unorm;
    case Rgba8Snorm: return Format::rgba8_snorm;
    case Rgba8ui: return Format::rgba8_uint;
    case R16f: return Format::r16_float;
    case Rg16f: return Format::rg16_float;
    case Rgba16f: return Format::rgba16_float;
    case Rg16: return Format::rg16_unorm;
    case Rgba16: return Format::rgba16_unorm;
    case Rg16Snorm: return Format::rg16_snorm;
    case Rgba16Snorm: return Format::rgba16_snorm;
    case Rgba16ui: return Format::rgba16_uint;
    case R32f: return Format::r32_float;
    case Rg32f: return Format::rg32_float;
    case Rgba32f: return Format::rgba32_float;
    case R32ui: return Format::r32_uint;
    case Rg32ui: return Format::rg32_uint;
    case Rgba32ui: return Format::rgba32_uint;
    case Rgb10A2: return Format::rgb10a2_unorm;
    case R11fG11fB10f: return Format::rg11b10_float;
    default: return std::nullopt;
  }
}

// These return what is wrong, as the end of a sentence; or nothing.
std::string read_image(const Module& module, const Instruction& image, Declaration& declaration) {
  constexpr Word for_storage = 2;
  const spv::Dim dimension{image[2]};
  const bool arrayed = image[4] != 0;
  const Instruction texel = module.definition(image[1]);
  if (dimension == spv::Dim::SubpassData) return "a subpass input; sample a texture of an earlier pass";
  if (dimension == spv::Dim::Buffer) return "a texel buffer; use a storage buffer";
  if (dimension == spv::Dim::Dim2D) {
    declaration.texture = arrayed ? TextureType::array : TextureType::flat;
  } else if (dimension == spv::Dim::Cube) {
    declaration.texture = arrayed ? TextureType::cube_array : TextureType::cube;
  } else if (dimension == spv::Dim::Dim3D && !arrayed) {
    declaration.texture = TextureType::volume;
  } else {
    return "a one-dimensional texture; use a 2D one with a height of 1";
  }
  declaration.type = image[6] == for_storage ? BindingType::storage_texture : BindingType::sampled_texture;
  declaration.multisampled = image[5] != 0;
  declaration.integer = texel.op == OpTypeInt;
  if (declaration.integer && texel[2] != 0) return "a texture of signed integers; use unsigned ones";
  if (declaration.multisampled && (arrayed || declaration.type == BindingType::storage_texture))
    return "a multisampled array or storage image; use a sampler2DMS";
  if (declaration.type == BindingType::sampled_texture) return {};
  const std::optional<Format> format = format_of(spv::ImageFormat(image[7]));
  declaration.format = format.value_or(Format::none);
  return format ? ""
                : text("an image of ", spv::ImageFormatToString(spv::ImageFormat(image[7])),
                       "; use one of the engine's formats");
}

std::string read(const Module& module, const seam::Variable& variable, Declaration& declaration) {
  Instruction type = module.definition(variable.type);
  if (type.op == OpTypeRuntimeArray) return "an array without a length; give it one";
  if (type.op == OpTypeArray) {
    const std::uint64_t length = module.constant(type[2]).value_or(0);
    if (length == 0 || length > max_bindings)
      return text("an array whose length is not from 1 to ", max_bindings, "; shorten it");
    declaration.count = static_cast<std::uint32_t>(length);
    type = module.definition(type[1]);
  }
  declaration.with_sampler = type.op == OpTypeSampler || type.op == OpTypeSampledImage;
  if (declaration.with_sampler && variable.compared != variable.sampled) declaration.compares = variable.compared;
  declaration.depth = variable.compared && type.op != OpTypeSampler;
  declaration.only_fetched = type.op == OpTypeImage && !variable.sampled && !variable.compared;
  switch (type.op) {
    case OpTypeSampler: declaration.type = BindingType::sampler; return {};
    case OpTypeSampledImage: return read_image(module, module.definition(type[1]), declaration);
    case OpTypeImage: return read_image(module, type, declaration);
    case OpTypeStruct: {
      const bool uniform =
          variable.storage == StorageClass::Uniform && !module.decoration(type[0], Decoration::BufferBlock);
      declaration.type = uniform ? BindingType::uniform_buffer : BindingType::storage_buffer;
      declaration.bytes = static_cast<std::uint32_t>(module.size_of(type[0]));
      if (const Instruction last = module.definition(type.operands.back()); last.op == OpTypeRuntimeArray)
        declaration.element_bytes = module.decoration(last[0], Decoration::ArrayStride).value_or(0);
      return {};
    }
    case OpTypeAccelerationStructureKHR: return "an acceleration structure; trace rays in a pipeline of your own";
    default:
      return text("an ", spv::OpToString(type.op), "; use a block, a texture or a sampler, or one array of them");
  }
}

// Makes one declaration of two at the same binding, if one entry of a group can serve both.
bool combine(Declaration& known, Declaration other) {
  if (known.type == BindingType::sampler) std::swap(known, other);
  const auto shape = [](const Declaration& of) { return std::tie(of.type, of.texture, of.multisampled, of.integer); };
  const bool adds_sampler = known.type == BindingType::sampled_texture && other.type == BindingType::sampler;
  if (!adds_sampler && shape(known) != shape(other)) return false;
  if (known.format != other.format && known.format != Format::none && other.format != Format::none) return false;
  if (known.compares && other.compares && known.compares != other.compares) return false;
  known.count = std::max(known.count, other.count);
  known.bytes = std::max(known.bytes, other.bytes);
  known.element_bytes = std::max(known.element_bytes, other.element_bytes);
  known.format = std::max(known.format, other.format);
  known.written |= other.written;
  known.phases |= other.phases;
  known.depth |= other.depth;
  known.only_fetched &= adds_sampler || other.only_fetched;
  known.with_sampler |= other.with_sampler;
  if (other.compares) known.compares = other.compares;
  return true;
}

}  // namespace

Result<> find_declarations(seam::Program& program) {
  std::array<std::map<std::uint32_t, Declaration>, max_groups> sets;
  for (const seam::Stage& stage : program.stages) {
    for (const seam::Variable& variable : stage.variables) {
      if (!variable.set) continue;
      const auto fault = [&](const auto&... parts) {
        return stage.fault(ErrorCode::misuse, "puts \"", variable.name, "\" at set ", *variable.set, ", binding ",
                           variable.binding, parts...);
      };
      if (*variable.set >= max_groups || variable.binding > max_binding_number)
        return fault(", but sets run from 0 to ", max_groups - 1, " and bindings from 0 to ", max_binding_number);
      Declaration declaration{.binding = variable.binding};
      if (const std::string what = read(stage.module, variable, declaration); !what.empty())
        return fault(", but no group can hold ", what);
      declaration.written = variable.written && (declaration.type == BindingType::storage_buffer ||
                                                 declaration.type == BindingType::storage_texture);
      const bool samples = declaration.type == BindingType::sampled_texture || declaration.type == BindingType::sampler;
      declaration.phases = samples ? seam::phase::sampling(stage.phase()) : stage.phase();
      const auto [known, is_new] = sets[*variable.set].emplace(variable.binding, declaration);
      if (const Declaration first = known->second; !is_new && !combine(known->second, declaration))
        return fault(" a second time, with another type: ", describe(declaration), " after ", describe(first),
                     "; give each its own binding");
    }
  }
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    std::uint64_t count = 0;
    for (const auto& [_, declaration] : sets[set]) count += program.sets[set].emplace_back(declaration).count;
    if (count > max_bindings)
      return Error{ErrorCode::misuse,
                   text("its shaders use ", count, " bindings of set ", set, ", but a group holds ", max_bindings)};
  }
  return {};
}

std::string describe(const Declaration& declaration) {
  const std::string_view shadow = declaration.compares.value_or(false) ? "Shadow" : "";
  const auto texture = [&](std::string_view type) {
    constexpr std::array<std::string_view, 5> dimensions{"2D", "2DArray", "Cube", "3D", "CubeArray"};
    return text(declaration.integer ? "u" : "", type, dimensions[static_cast<std::size_t>(declaration.texture)],
                declaration.multisampled ? "MS" : "", shadow);
  };
  std::string type;
  switch (declaration.type) {
    case BindingType::uniform_buffer: type = "uniform"; break;
    case BindingType::storage_buffer: type = "buffer"; break;
    case BindingType::sampled_texture: type = texture(declaration.with_sampler ? "sampler" : "texture"); break;
    case BindingType::storage_texture: type = texture("image"); break;
    case BindingType::sampler: type = text("sampler", shadow); break;
    case BindingType::none: break;
  }
  return declaration.count == 1 ? type : text(type, "[", declaration.count, "]");
}

std::string describe(const seam::SetLayout& layout) {
  std::string list;
  std::uint32_t next = 0;
  for (const Declaration& declaration : layout) {
    list += text(list.empty() ? "" : ", ", describe(declaration),
                 declaration.binding == next ? "" : text(" at ", declaration.binding));
    next = declaration.binding + 1;
  }
  return text("(", list, ")");
}

}  // namespace fenceline::detail
