// Libraries and pipeline states. All that the model knows of a shader's slots, it reads from the MSL text here.
#include <algorithm>
#include <cstdio>

#include "objects.hpp"
#include "src/translator.hpp"

namespace fenceline::model {
namespace {

struct Library : MTL::Library {
  std::shared_ptr<const Code> code;
};

struct KnownShaders {
  std::mutex mutex;
  std::map<std::string, Code> by_text;  // the latest: two modules with one text may differ in what it leaves out
};

KnownShaders& known() {
  static KnownShaders shaders;
  return shaders;
}

// The number that follows each `prefix` in a text.
std::vector<UInteger> numbers_after(const std::string& text, const std::string& prefix) {
  std::vector<UInteger> numbers;
  for (auto at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1)) {
    numbers.push_back(std::stoul(text.substr(at + prefix.size(), 8)));
  }
  return numbers;
}

// From a parameter such as `constant Light& set0_binding1_Light [[buffer(3)]]`.
std::optional<Argument> parse_argument(const std::string& parameter, const std::string& text) {
  constexpr std::array tables{"[[buffer(", "[[texture(", "[[sampler("};
  const auto table =
      std::ranges::find_if(tables, [&](const char* name) { return parameter.find(name) != std::string::npos; });
  if (table == tables.end()) return {};
  const auto name_end = parameter.find(" [[");
  const auto name_start = parameter.rfind(' ', name_end - 1) + 1;
  Argument argument{.table = static_cast<Argument::Table>(table - tables.begin()),
                    .slot = numbers_after(parameter, *table)[0],
                    .type = parameter.substr(0, name_start),
                    .name = parameter.substr(name_start, name_end - name_start)};

  if (argument.name == "spvBufferSizeConstants") {
    argument.role = Argument::sizes;
  } else if (argument.name == "constants") {
    argument.role = Argument::constants;
  } else {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    require(std::sscanf(argument.name.c_str(), "set%u_binding%u", &argument.group, &argument.index) == 2,
            "no binding stands behind the argument ", argument.name);
    if (argument.type.starts_with("array<"))
      argument.count = narrow(std::stoul(argument.type.substr(argument.type.rfind(',') + 1)));
    const auto entry = numbers_after(text, argument.name + "BufferSize = spvBufferSizeConstants[");
    if (!entry.empty()) argument.size_entry = entry[0];
  }
  return argument;
}

// The alignment that the MSL specification gives a struct: that of its widest member.
UInteger alignment_of(const std::string& text, const std::string& type) {
  if (type.starts_with("packed_")) return 4;
  const auto definition = text.find("struct " + type + "\n{");
  if (definition == std::string::npos)
    return type.back() == '2' ? 8 : type.back() == '3' || type.back() == '4' ? 16 : 4;
  UInteger alignment = 4;
  for (auto line = text.find("{\n", definition) + 2; text[line] != '}'; line = text.find('\n', line) + 1) {
    const auto start = text.find_first_not_of(' ', line);
    alignment = std::max(alignment, alignment_of(text, text.substr(start, text.find(' ', start) - start)));
  }
  return alignment;
}

// Returns what a compiler would complain of.
std::string parse(const std::string& text, Code& code) {
  const auto entry = text.find(" main0(");
  if (entry == std::string::npos) return "there is no entry point";
  const auto line = text.rfind('\n', entry) + 1;
  code.stage = text.substr(line, text.find(' ', line) - line);
  code.attributes = numbers_after(text, "[[attribute(");
  for (auto at = text.find("[[user("); at != std::string::npos; at = text.find("[[user(", at + 1)) {
    constexpr std::string_view wrapper = "interpolant<";  // of an input that is interpolated by hand
    auto type = text.find_first_not_of(' ', text.rfind('\n', at) + 1);
    if (text.compare(type, wrapper.size(), wrapper) == 0) type += wrapper.size();
    code.varyings[text.substr(at, text.find(')', at) - at)] = text.substr(type, text.find_first_of(" ,", type) - type);
  }

  const auto line_end = text.find('\n', entry);
  for (auto start = entry + 7, end = text.find("]]", start); end < line_end;
       start = end + 4, end = text.find("]]", start)) {
    const auto argument = parse_argument(text.substr(start, end + 2 - start), text);
    if (!argument) continue;
    constexpr std::array<UInteger, 3> slots{31, 128, 16};
    if (argument->slot + argument->count > slots[argument->table])
      return "the slot of " + argument->name + " is out of bounds";
    for (const Argument& other : code.arguments) {
      if (other.table == argument->table && other.slot < argument->slot + argument->count &&
          argument->slot < other.slot + other.count)
        return argument->name + " has the slot of " + other.name;
    }
    if (argument->role == Argument::constants) {
      const std::string& type = argument->type;  // `constant Block& `
      code.constants_alignment =
          alignment_of(text, type.substr(type.find(' ') + 1, type.find('&') - type.find(' ') - 1));
    }
    code.arguments.push_back(*argument);
  }
  return {};
}

std::shared_ptr<const Code> code_of(const Ref<MTL::Function>& function, const char* stage) {
  auto code = live<Function>(function.get()).code;
  require(code->stage == stage, code->name, " is not a ", stage, " function");
  return code;
}

seam::Program program_of(std::initializer_list<const Code*> codes) {
  std::vector<seam::Stage> stages;
  for (const Code* code : codes) {
    if (code != nullptr) stages.push_back(must(seam::load_stage({code->name, code->spirv}, std::nullopt)));
  }
  return must(seam::link(std::move(stages)));
}

// These two return what Metal would refuse.
std::string match_varyings(const Code& vertex, const Code& fragment) {
  for (const auto& [name, type] : fragment.varyings) {
    if (!vertex.varyings.contains(name) || vertex.varyings.at(name) != type)
      return seam::text("the vertex function has no ", type, " as ", name, ")]]");
  }
  return {};
}

std::string read_streams(const MTL::VertexDescriptor& descriptor, RenderPipelineState& pipeline) {
  const auto& inputs = descriptor.inputs.items;
  for (std::size_t location = 0; location < inputs.size(); ++location) {
    const MTL::VertexAttributeDescriptor& input = inputs[location];
    if (input.type == MTL::VertexFormatInvalid) continue;
    require(input.slot < descriptor.buffers.items.size(), "an attribute's buffer index is out of bounds");
    const MTL::VertexBufferLayoutDescriptor& layout = descriptor.buffers.items[input.slot];
    const VertexAttribute attribute{engine_format(input.type), narrow(input.start), narrow(location)};
    const std::uint32_t reach = attribute.offset + format_info(attribute.format).bytes;
    require(layout.bytes % 4 == 0 && input.start % 4 == 0, "strides and attribute offsets must be multiples of 4");
    require(reach <= layout.bytes, "attribute ", location, " reaches beyond its stride");
    for (const Argument& argument : pipeline.vertex->arguments) {
      if (argument.table == Argument::buffer && argument.slot == input.slot)
        return argument.name + " shares a slot with vertices";
    }
    auto stream = std::ranges::lower_bound(pipeline.streams, input.slot, {}, &RenderPipelineState::Stream::slot);
    if (stream == pipeline.streams.end() || stream->slot != input.slot)
      stream = pipeline.streams.insert(
          stream, {input.slot, narrow(layout.bytes), layout.step == MTL::VertexStepFunctionPerInstance});
    stream->attributes.push_back(attribute);
    stream->reach = std::max(stream->reach, reach);
  }
  const auto laid_out =
      std::ranges::count_if(descriptor.buffers.items, [](const auto& layout) { return layout.bytes != 0; });
  require(std::cmp_equal(laid_out, pipeline.streams.size()), "a buffer layout has no attribute");
  return {};
}

// By name, and not by a cast, so that the backend's casts are put to the test.
BlendFactor factor_of(MTL::BlendFactor factor) {
  switch (factor) {
    case MTL::BlendFactorZero: return BlendFactor::zero;
    case MTL::BlendFactorOne: return BlendFactor::one;
    case MTL::BlendFactorSourceColor: return BlendFactor::source_color;
    case MTL::BlendFactorOneMinusSourceColor: return BlendFactor::one_minus_source_color;
    case MTL::BlendFactorSourceAlpha: return BlendFactor::source_alpha;
    case MTL::BlendFactorOneMinusSourceAlpha: return BlendFactor::one_minus_source_alpha;
    case MTL::BlendFactorDestinationColor: return BlendFactor::target_color;
    case MTL::BlendFactorOneMinusDestinationColor: return BlendFactor::one_minus_target_color;
    case MTL::BlendFactorDestinationAlpha: return BlendFactor::target_alpha;
    case MTL::BlendFactorOneMinusDestinationAlpha: return BlendFactor::one_minus_target_alpha;
  }
  fault("no such blend factor");
}

BlendOp op_of(MTL::BlendOperation operation) {
  switch (operation) {
    case MTL::BlendOperationAdd: return BlendOp::add;
    case MTL::BlendOperationSubtract: return BlendOp::subtract;
    case MTL::BlendOperationReverseSubtract: return BlendOp::reverse_subtract;
    case MTL::BlendOperationMin: return BlendOp::min;
    case MTL::BlendOperationMax: return BlendOp::max;
  }
  fault("no such blend operation");
}

ColorOutput output_of(const MTL::RenderPipelineColorAttachmentDescriptor& color) {
  const auto bit = [&](MTL::ColorWriteMask channel, int value) { return (color.mask & channel) != 0 ? value : 0; };
  ColorOutput output{
      .format = engine_format(color.format),
      .write_mask = static_cast<std::uint8_t>(bit(MTL::ColorWriteMaskRed, 1) | bit(MTL::ColorWriteMaskGreen, 2) |
                                              bit(MTL::ColorWriteMaskBlue, 4) | bit(MTL::ColorWriteMaskAlpha, 8))};
  if (!color.blend) return output;
  require(!format_info(output.format).integer, "an integer format cannot be blended");
  output.blend = {{factor_of(color.source_rgb), factor_of(color.target_rgb), op_of(color.rgb)},
                  {factor_of(color.source_alpha), factor_of(color.target_alpha), op_of(color.alpha)}};
  return output;
}

Topology topology_of(MTL::PrimitiveType primitive) {
  switch (primitive) {
    case MTL::PrimitiveTypePoint: return Topology::points;
    case MTL::PrimitiveTypeLine: return Topology::lines;
    case MTL::PrimitiveTypeLineStrip: return Topology::line_strip;
    case MTL::PrimitiveTypeTriangle: return Topology::triangles;
    case MTL::PrimitiveTypeTriangleStrip: return Topology::triangle_strip;
  }
  fault("no such primitive type");
}

std::nullptr_t refuse(NS::Error** error, const std::string& reason) {
  if (error != nullptr) *error = make_error(reason);
  return nullptr;
}

}  // namespace

void add_shader(std::string_view msl, const Shader& shader) {
  const std::scoped_lock lock(known().mutex);
  known().by_text.insert_or_assign(std::string(msl),
                                   Code{std::string(shader.name), {shader.spirv.begin(), shader.spirv.end()}});
}

const seam::Pipeline* RenderPipelineState::variant(const RasterState& state) {
  const DepthState& tests = state.depth;
  const auto key_of = [](auto... parts) { return std::vector{static_cast<float>(parts)...}; };
  const StencilFace &front = tests.stencil_front, &back = tests.stencil_back;
  auto& pipeline =
      variants[key_of(state.primitive, state.cull, state.front, tests.compare, tests.write, tests.bias,
                      tests.slope_bias, front.compare, front.fail, front.depth_fail, front.pass, back.compare,
                      back.fail, back.depth_fail, back.pass, tests.stencil_read_mask, tests.stencil_write_mask)];
  if (pipeline) return pipeline.get();

  std::vector<VertexStream> inputs;
  inputs.reserve(streams.size());
  for (const Stream& stream : streams) inputs.push_back({stream.stride, stream.attributes, stream.per_instance});
  RenderPipelineDesc desc{
      .name = vertex->name,
      .streams = inputs,
      .topology = topology_of(state.primitive),
      .cull = state.cull == MTL::CullModeBack    ? Cull::back
              : state.cull == MTL::CullModeFront ? Cull::front
                                                 : Cull::none,
      .front = state.front == MTL::WindingClockwise ? Winding::clockwise : Winding::counter_clockwise,
      .color = colors,
      .depth = tests,
      .samples = samples,
      .alpha_to_coverage = alpha_to_coverage};
  desc.depth.format = depth;
  pipeline = must(device->vulkan->create_pipeline(desc, program));
  return pipeline.get();
}

// Metal is handed MSL alone, so the linker sends the backend's calls of metal::compile through here.
Result<Ref<MTL::Function>> real_compile(MTL::Device&, const seam::Stage&,
                                        const metal::Msl&) asm("__real_" MODEL_COMPILE_SYMBOL);
Result<Ref<MTL::Function>> watch_compile(MTL::Device&, const seam::Stage&,
                                         const metal::Msl&) asm("__wrap_" MODEL_COMPILE_SYMBOL);
Result<Ref<MTL::Function>> watch_compile(MTL::Device& device, const seam::Stage& stage, const metal::Msl& msl) {
  add_shader(msl.source, {stage.name, stage.module.words(false)});
  return real_compile(device, stage, msl);
}

}  // namespace fenceline::model

namespace MTL {

namespace model = fenceline::model;
using model::live;
using model::require;

Library* Device::newLibrary(const NS::String* source, const CompileOptions* options, NS::Error** error) {
  const std::string& text = live<NS::String>(source).text;
  require(live<CompileOptions>(options).version == LanguageVersion2_3, "the model knows only MSL 2.3");
  if (model::allocation_fails("newLibrary")) return model::refuse(error, "the compiler was interrupted");
  const std::scoped_lock lock(model::known().mutex);
  const auto found = model::known().by_text.find(text);
  require(found != model::known().by_text.end(), "the model has no SPIR-V for this MSL; call add_shader");
  auto code = std::make_shared<model::Code>(found->second);
  if (const std::string complaint = model::parse(text, *code); !complaint.empty())
    return model::refuse(error, complaint);
  auto* library = new model::Library;
  library->code = code;
  return library;
}

Function* Library::newFunction(const NS::String* name) {
  if (model::allocation_fails("newFunction") || live<NS::String>(name).text != "main0") return nullptr;
  auto* function = new model::Function;
  function->code = live<model::Library>(this).code;
  return function;
}

RenderPipelineState* Device::newRenderPipelineState(const RenderPipelineDescriptor* descriptor, NS::Error** error) {
  const auto& wanted = live<RenderPipelineDescriptor>(descriptor);
  if (model::allocation_fails("newRenderPipelineState")) return model::refuse(error, "the compiler was interrupted");
  const auto pipeline = NS::TransferPtr(new model::RenderPipelineState);
  pipeline->device = NS::RetainPtr(&live<model::Device>(this));
  pipeline->vertex = model::code_of(wanted.vertex, "vertex");
  if (wanted.fragment) pipeline->fragment = model::code_of(wanted.fragment, "fragment");
  pipeline->program = model::program_of({pipeline->vertex.get(), pipeline->fragment.get()});

  std::string complaint = wanted.streams ? model::read_streams(*wanted.streams.get(), *pipeline.get()) : "";
  if (complaint.empty() && wanted.fragment) complaint = model::match_varyings(*pipeline->vertex, *pipeline->fragment);
  if (!complaint.empty()) return model::refuse(error, complaint);
  for (const UInteger location : pipeline->vertex->attributes) {
    if (wanted.streams && wanted.streams->inputs.object(location)->type != VertexFormatInvalid) continue;
    return model::refuse(error, "attribute " + std::to_string(location) + " is missing from the vertex descriptor");
  }

  for (const auto& color : wanted.colors.items) {
    if (color.format != PixelFormatInvalid) pipeline->colors.push_back(model::output_of(color));
  }
  pipeline->depth = model::engine_format(wanted.depth);
  pipeline->stencil = model::engine_format(wanted.stencil);
  require(wanted.depth == PixelFormatInvalid || format_info(pipeline->depth).depth,
          "the depth attachment needs a depth format");
  require(wanted.stencil == PixelFormatInvalid ||
              (format_info(pipeline->stencil).stencil && wanted.stencil == wanted.depth),
          "the stencil attachment needs a stencil format, which is also the depth attachment's");
  require(supportsTextureSampleCount(wanted.samples), "this device has no sample count of ", wanted.samples);
  pipeline->samples = model::narrow(wanted.samples);
  pipeline->alpha_to_coverage = wanted.alpha_to_coverage;
  pipeline->retain();
  return pipeline.get();
}

ComputePipelineState* Device::newComputePipelineState(const ComputePipelineDescriptor* descriptor,
                                                      PipelineOption /*options*/,
                                                      ComputePipelineReflection* const* /*reflection*/,
                                                      NS::Error** error) {
  const auto& wanted = live<ComputePipelineDescriptor>(descriptor);
  if (model::allocation_fails("newComputePipelineState")) return model::refuse(error, "the compiler was interrupted");
  if (wanted.threads > 1024) return model::refuse(error, "a threadgroup has 1024 threads at most");
  auto* pipeline = new model::ComputePipelineState;
  pipeline->device = NS::RetainPtr(&live<model::Device>(this));
  pipeline->code = model::code_of(wanted.function, "kernel");
  pipeline->max_threads = wanted.threads != 0 ? wanted.threads : 32;  // unasked, the compiler may allow few
  pipeline->program = model::program_of({pipeline->code.get()});
  pipeline->vulkan = model::must(pipeline->device->vulkan->create_pipeline(
      fenceline::ComputePipelineDesc{pipeline->code->name}, pipeline->program));
  return pipeline;
}

}  // namespace MTL
