#include "shader/reflection.hpp"

#include <algorithm>
#include <fenceline/seam/backend.hpp>
#include <fenceline/seam/spirv.hpp>
#include <fenceline/seam/text.hpp>

#include "shader/stage_interface.hpp"

namespace fenceline::detail {
namespace {

namespace spirv = seam::spirv;
using seam::text;

enum class Stage : std::uint32_t { vertex = 0, fragment = 4, compute = 5 };  // SPIR-V's execution models

Result<spirv::Module> parse(const Shader& shader) {
  auto module = spirv::Module::parse(shader.spirv);
  if (!module) return fault(shader, "is not SPIR-V, or has been cut off");
  if (module->find("fenceline_group0") == nullptr) {
    return fault(shader, "must #include <fenceline.glsl>, and be compiled by fenceline_add_shaders");
  }
  return *std::move(module);
}

Result<spirv::Module> parse(const Shader& shader, Stage stage, std::string_view stage_name) {
  if (shader.spirv.empty()) return Error{ErrorCode::misuse, text("the ", stage_name, " shader is missing")};
  auto module = parse(shader);
  FENCELINE_TRY(module);
  const auto entry = std::ranges::find(module->instructions, spirv::op_entry_point, &spirv::Instruction::op);
  if (entry == module->instructions.end() || Stage((*entry)[0]) != stage) {
    return fault(shader, "is not a ", stage_name, " shader");
  }
  if (entry->string(2) != "main")
    return fault(shader, "starts at \"", entry->string(2), "\", but must start at \"main\"");
  return module;
}

// The shape of a variable with a set and a binding; one of no type if a group cannot hold it.
seam::BindingShape shape_of(const spirv::Module& module, const spirv::Variable& variable) {
  spirv::Instruction type = module.type(variable.type);
  if (type.op == spirv::op_type_struct) {
    return variable.storage == spirv::uniform ? BindingType::uniform_buffer : BindingType::storage_buffer;
  }
  const bool sampled = type.op == spirv::op_type_sampled_image;
  if (sampled) type = module.type(type[1]);
  if (type.op != spirv::op_type_image) return {};

  enum : std::uint32_t { two_dimensions = 1, three_dimensions = 2, cube = 3, without_sampler = 2 };
  const std::uint32_t dimension = type[2];
  const bool arrayed = type[4] != 0;
  const spirv::Instruction texel = module.type(type[1]);
  const bool integer = texel.op == spirv::op_type_int;
  if ((!sampled && type[6] != without_sampler) || (integer && texel[2] != 0)) return {};
  if (dimension != two_dimensions && (arrayed || (dimension != three_dimensions && dimension != cube))) return {};
  seam::BindingShape shape(sampled ? BindingType::sampled_texture : BindingType::storage_texture);
  if (arrayed) shape.texture = TextureType::array;
  if (dimension == cube) shape.texture = TextureType::cube;
  if (dimension == three_dimensions) shape.texture = TextureType::volume;
  shape.multisampled = type[5] != 0;
  shape.integer = integer;
  shape.shadow = type[3] == 1;
  return shape;
}

// From SPIR-V's image formats; 0 is an image that names none.
std::optional<Format> image_format(std::uint32_t number) {
  using enum Format;
  constexpr std::pair<std::uint32_t, Format> formats[] = {
      {0, none},          {1, rgba32_float},   {2, rgba16_float}, {3, r32_float},     {4, rgba8_unorm},
      {5, rgba8_snorm},   {6, rg32_float},     {7, rg16_float},   {8, rg11b10_float}, {9, r16_float},
      {10, rgba16_unorm}, {11, rgb10a2_unorm}, {12, rg16_unorm},  {13, rg8_unorm},    {15, r8_unorm},
      {16, rgba16_snorm}, {17, rg16_snorm},    {30, rgba32_uint}, {31, rgba16_uint},  {32, rgba8_uint},
      {33, r32_uint},     {35, rg32_uint}};
  const auto* found = std::ranges::find(formats, number, [](const auto& entry) { return entry.first; });
  return found == std::end(formats) ? std::nullopt : std::optional(found->second);
}

Result<> add_bindings(seam::PipelineLayout& layout, const Shader& shader, const spirv::Module& module) {
  for (const spirv::Variable& variable : module.variables) {
    if (!variable.set || !variable.binding) continue;
    const std::uint32_t set = *variable.set;
    const std::uint32_t binding = *variable.binding;
    if (set >= max_groups || binding >= max_bindings) {
      return fault(shader, "puts \"", variable.name, "\" at set ", set, ", binding ", binding,
                   ", but sets run from 0 to ", max_groups - 1, " and bindings from 0 to ", max_bindings - 1);
    }
    const seam::BindingShape shape = shape_of(module, variable);
    if (shape.type == BindingType::none) {
      return fault(shader, "declares \"", variable.name,
                   "\", which no group can hold; use one block, or one float or unsigned 2D, 2DArray, Cube or 3D "
                   "sampler or image");
    }
    seam::BindingShape& known = layout.groups[set][binding];
    if (known.type != BindingType::none && known != shape) {
      return fault(shader, "declares set ", set, ", binding ", binding, " a second time, with another type");
    }
    known = shape;
    seam::BindingDetails& details = layout.details[set];
    details.bytes[binding] =
        std::max(details.bytes[binding], static_cast<std::uint32_t>(module.size_of(variable.type)));
    if (shape.type == BindingType::storage_texture) {
      const std::optional<Format> format = image_format(module.type(variable.type)[7]);
      if (!format) return fault(shader, "declares \"", variable.name, "\" with a format that no texture has");
      details.formats[binding] = *format;
    }
    const bool storage = shape.type == BindingType::storage_buffer || shape.type == BindingType::storage_texture;
    if (storage && !variable.read_only) layout.writable[set] |= 1U << binding;
  }
  return {};
}

Result<> add_sizes(seam::PipelineLayout& layout, const Shader& shader, const spirv::Module& module) {
  constexpr std::uint32_t local_size_mode = 17;
  std::optional<spirv::Instruction> end_of_constants;
  for (const spirv::Instruction& instruction : module.instructions) {
    if (instruction.op == spirv::op_execution_mode && instruction[1] == local_size_mode) {
      layout.workgroup_size = {instruction[2], instruction[3], instruction[4]};
    } else if (instruction.op == spirv::op_member_name && instruction.string(2) == "fenceline_end") {
      end_of_constants = instruction;
    } else if (instruction.op == spirv::op_member_decorate && instruction[2] == spirv::offset && end_of_constants &&
               instruction[0] == (*end_of_constants)[0] && instruction[1] == (*end_of_constants)[1]) {
      layout.constants_bytes = std::max(layout.constants_bytes, instruction[3]);
    }
  }
  for (const spirv::Variable& variable : module.variables) {
    if (variable.storage == spirv::workgroup) layout.shared_bytes += module.size_of(variable.type);
  }
  if (layout.constants_bytes <= max_constants_bytes) return {};
  return fault(shader, "declares ", layout.constants_bytes, " bytes of constants, above the limit of ",
               max_constants_bytes, "; use a uniform buffer");
}

Result<> check_no_holes(const seam::PipelineLayout& layout) {
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    for (std::uint32_t binding = 1; binding < max_bindings; ++binding) {
      const auto& group = layout.groups[set];
      if (group[binding].type == BindingType::none || group[binding - 1].type != BindingType::none) continue;
      return Error{ErrorCode::misuse,
                   text("the shaders declare binding ", binding, " of set ", set, " but not binding ", binding - 1,
                        "; declare every binding of a group, from 0")};
    }
  }
  return {};
}

std::string describe(seam::BindingShape shape) {
  const auto texture = [&](std::string_view type) {
    constexpr std::array<std::string_view, 4> dimensions{"2D", "2D", "Cube", "3D"};
    return text(shape.integer ? "u" : "", type, dimensions[static_cast<std::size_t>(shape.texture)],
                shape.multisampled ? "MS" : "", shape.texture == TextureType::array ? "Array" : "",
                shape.shadow ? "Shadow" : "");
  };
  switch (shape.type) {
    case BindingType::uniform_buffer: return "uniform";
    case BindingType::storage_buffer: return "buffer";
    case BindingType::sampled_texture: return texture("sampler");
    case BindingType::storage_texture: return texture("image");
    case BindingType::none: break;
  }
  return {};
}

}  // namespace

Result<seam::PipelineLayout> reflect(const RenderPipelineDesc& desc) {
  const auto vertex = parse(desc.vertex, Stage::vertex, "vertex");
  FENCELINE_TRY(vertex);
  FENCELINE_TRY(check_vertex_stage(desc, *vertex));
  if (!desc.fragment.spirv.empty() || !desc.color.empty() || desc.alpha_to_coverage) {
    const auto fragment = parse(desc.fragment, Stage::fragment, "fragment");
    FENCELINE_TRY(fragment);
    FENCELINE_TRY(check_fragment_stage(desc, *vertex, *fragment));
    FENCELINE_TRY(check_same_constants(desc, *vertex, *fragment));
  }
  return seam::reflect({desc.vertex, desc.fragment});
}

Result<seam::PipelineLayout> reflect(const ComputePipelineDesc& desc) {
  FENCELINE_TRY(parse(desc.compute, Stage::compute, "compute"));
  return seam::reflect({desc.compute});
}

std::string describe(const seam::GroupLayout& layout) {
  std::string list;
  for (const seam::BindingShape shape : layout) {
    if (shape.type != BindingType::none) list += text(list.empty() ? "" : ", ", describe(shape));
  }
  return text("(", list, ")");
}

}  // namespace fenceline::detail

fenceline::Result<fenceline::seam::PipelineLayout> fenceline::seam::reflect(const List<Shader>& shaders) {
  PipelineLayout layout;
  for (const Shader& shader : shaders) {
    if (shader.spirv.empty()) continue;
    const auto module = detail::parse(shader);
    FENCELINE_TRY(module);
    FENCELINE_TRY(detail::add_bindings(layout, shader, *module));
    FENCELINE_TRY(detail::add_sizes(layout, shader, *module));
  }
  FENCELINE_TRY(detail::check_no_holes(layout));
  return layout;
}
