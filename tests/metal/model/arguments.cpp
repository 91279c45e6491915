// Argument tables, and the compute encoder, which is little else.
#include <algorithm>
#include <cstring>

#include "commands.hpp"

namespace fenceline::model {
namespace {

template <class Slots>
auto& slot_of(Slots& slots, UInteger slot, const char* kind) {
  require(slot < slots.size(), "limit: a stage has ", slots.size(), " ", kind, " slots, and so no slot ", slot);
  return slots[slot];
}

MTL::TextureType declared_type(const std::string& type) {
  const auto has = [&](const char* part) { return type.find(part) != std::string::npos; };
  if (has("2d_ms<")) return MTL::TextureType2DMultisample;
  if (has("2d_array<")) return MTL::TextureType2DArray;
  if (has("cube_array<")) return MTL::TextureTypeCubeArray;
  if (has("cube<")) return MTL::TextureTypeCube;
  return has("3d<") ? MTL::TextureType3D : MTL::TextureType2D;
}

// The formats of the second tier of read-write textures.
bool can_read_and_write(Format format) {
  constexpr std::array formats{Format::r32_float,    Format::r32_uint,    Format::rgba32_float, Format::rgba32_uint,
                               Format::rgba16_float, Format::rgba16_uint, Format::rgba8_unorm,  Format::rgba8_uint,
                               Format::r16_float,    Format::r8_unorm};
  return std::ranges::find(formats, format) != formats.end();
}

struct ComputeEncoder : MTL::ComputeCommandEncoder, Encoder {
  void dispatch(MTL::Size threads, Workgroups workgroups, seam::BufferAt indirect) {
    require(pipeline != nullptr, "a dispatch has no pipeline state");
    const auto& state = live<ComputePipelineState>(pipeline);
    const Workgroups size = state.program.workgroup_size;
    require(threads.width * threads.height * threads.depth <= state.max_threads,
            "limit: too many threads in a threadgroup");
    require(threads.width == size.x && threads.height == size.y && threads.depth == size.z,
            "a dispatch's threadgroup is not the size that ", state.code->name, " was written for");
    Inputs inputs;
    table.gather(*state.code, state.program, inputs);
    record([=, &state](Run& run) {
      seam::Dispatch call{run.invoke(state.vulkan.get(), state.program, inputs), workgroups};
      call.indirect = indirect;
      run.track(indirect, seam::phase::indirect);
      run.list().dispatch(call);
    });
  }

  const ComputePipelineState* pipeline = nullptr;
  ArgumentTable table{*this};
};

}  // namespace

void append_identity(std::vector<std::uint64_t>& key, const seam::Binding& binding) {
  const auto append = [&](auto... parts) { (key.push_back(static_cast<std::uint64_t>(parts)), ...); };
  const Sampler& sampler = binding.sampler;
  append(binding.type, reinterpret_cast<std::uintptr_t>(binding.buffer.buffer), binding.buffer.offset, binding.size,
         reinterpret_cast<std::uintptr_t>(binding.texture), binding.mips.first, binding.mips.count, sampler.magnify,
         sampler.minify, sampler.mip, sampler.wrap_u, sampler.wrap_v, sampler.wrap_w, sampler.anisotropy,
         sampler.compare.has_value(), sampler.compare.value_or(Compare::never));
}

void ArgumentTable::set_bytes(const void* bytes, UInteger length, UInteger slot) {
  require(length <= 4096, "limit: setBytes takes 4096 bytes at most, and got ", length);
  const auto* first = static_cast<const std::byte*>(bytes);
  slot_of(buffers_, slot, "buffer") = {.bytes = {first, first + length}};
}

void ArgumentTable::set_buffer(const MTL::Buffer* buffer, UInteger offset, UInteger slot) {
  slot_of(buffers_, slot, "buffer") = {.buffer = &encoder_.commands->use<Buffer>(buffer)};
  set_offset(offset, slot);
}

void ArgumentTable::set_offset(UInteger offset, UInteger slot) {
  BufferSlot& bound = slot_of(buffers_, slot, "buffer");
  require(bound.buffer != nullptr, "an offset was set for buffer slot ", slot, ", which is empty");
  bound.offset = live<Buffer>(bound.buffer).at(offset, 1, 4, "a bound buffer").offset;
}

void ArgumentTable::set_texture(const MTL::Texture* texture, UInteger slot) {
  slot_of(textures_, slot, "texture") = &encoder_.commands->use<Texture>(texture);
}

void ArgumentTable::set_sampler(const MTL::SamplerState* sampler, UInteger slot) {
  slot_of(samplers_, slot, "sampler") = &encoder_.commands->use<SamplerState>(sampler);
}

seam::BufferAt ArgumentTable::vertices(UInteger slot, UInteger bytes) const {
  require(buffers_[slot].buffer != nullptr, "wrong slot: no vertices at buffer slot ", slot);
  return live<Buffer>(buffers_[slot].buffer).at(buffers_[slot].offset, bytes, 4, "a vertex buffer");
}

seam::Binding ArgumentTable::buffer_binding(const Code& code, const Argument& argument) const {
  const BufferSlot& bound = buffers_[argument.slot];
  require(bound.buffer != nullptr, "wrong slot: ", code.name, " finds no buffer at slot ", argument.slot, " for ",
          argument.name);
  const auto& buffer = live<Buffer>(bound.buffer);
  const bool uniform = argument.type.find("constant ") != std::string::npos;
  const Limits& limits = buffer.allocation.device->vulkan->info.limits;
  std::uint64_t size =
      std::min(buffer.length - bound.offset, uniform ? limits.uniform_binding_bytes : limits.storage_binding_bytes);
  if (argument.size_entry) {
    const auto& sizes = buffers_[std::ranges::find(code.arguments, Argument::sizes, &Argument::role)->slot].bytes;
    std::uint32_t entry = 0;
    require((*argument.size_entry + 1) * sizeof(entry) <= sizes.size(), "wrong slot: ", code.name,
            " finds no length for ", argument.name);
    std::memcpy(&entry, &sizes[*argument.size_entry * sizeof(entry)], sizeof(entry));
    size = entry;
  }
  // 256 is what Macs without Apple silicon want of a constant buffer; for the rest, it is what the seam wants.
  return {.type = uniform ? BindingType::uniform_buffer : BindingType::storage_buffer,
          .buffer = buffer.at(bound.offset, size, 256, argument.name.c_str()),
          .size = size};
}

seam::Binding ArgumentTable::texture_binding(const Code& code, const Argument& argument, UInteger slot,
                                             const seam::Declaration& declaration) const {
  require(textures_[slot] != nullptr, "wrong slot: ", code.name, " finds no texture at slot ", slot, " for ",
          argument.name);
  auto& texture = live<Texture>(textures_[slot]);
  const auto declares = [&](const char* part) { return argument.type.find(part) != std::string::npos; };
  const Format format = engine_format(texture.format);
  const bool shadow = declares("depth");
  const MTL::TextureUsage needed = (declares("access::write") ? 0 : MTL::TextureUsage{MTL::TextureUsageShaderRead}) |
                                   (declares("write>") ? MTL::TextureUsage{MTL::TextureUsageShaderWrite} : 0);
  require(texture.type == declared_type(argument.type) && format_info(format).integer == declares("int") &&
              (!shadow || format_info(format).depth),
          "wrong slot: ", argument.name, " is a ", argument.type, "but its texture is of another kind");
  require((texture.usage & needed) == needed && !texture.framebuffer_only, "the texture for ", argument.name,
          " lacks the usage");
  require(!declares("read_write") || can_read_and_write(format), "one shader cannot both read and write ",
          format_info(format).name);

  seam::Binding binding{
      .type = declaration.type, .seen_as = declaration.texture, .texture = texture.vulkan(), .mips = texture.mips};
  if (declaration.type == BindingType::storage_texture) binding.mips.count = 1;
  return binding;
}

void ArgumentTable::gather_binding(const Code& code, const Argument& argument, const seam::Declaration& declaration,
                                   Inputs& inputs) const {
  // SPIRV-Cross ends the name of each buffer of an array with its index.
  const bool is_element = argument.table == Argument::buffer && declaration.count > 1;
  const std::uint32_t first = is_element ? narrow(std::stoul(argument.name.substr(argument.name.rfind('_') + 1))) : 0;
  for (std::uint32_t element = 0; element < argument.count; ++element) {
    const Inputs::Place place{argument.group, argument.index, first + element};
    const UInteger slot = argument.slot + element;
    bool agrees = true;
    if (argument.table == Argument::sampler) {
      require(samplers_[slot] != nullptr, "wrong slot: ", code.name, " finds no sampler at slot ", slot, " for ",
              argument.name);
      const auto& state = live<SamplerState>(samplers_[slot]);
      require(state.mipmapped, "the model's samplers filter between mips");
      Sampler sampler = state.sampler;
      if (!declaration.compares.value_or(false)) sampler.compare.reset();
      agrees = inputs.samplers.emplace(place, sampler).first->second == sampler;
    } else {
      const seam::Binding binding = argument.table == Argument::buffer
                                        ? buffer_binding(code, argument)
                                        : texture_binding(code, argument, slot, declaration);
      // Vulkan's stages share a binding, and its size is that of the stage that asks for it.
      seam::Binding& shared = inputs.resources.emplace(place, binding).first->second;
      agrees = shared.buffer == binding.buffer && shared.texture == binding.texture && shared.mips == binding.mips;
      if (argument.size_entry) shared = binding;
    }
    require(agrees, "wrong slot: the stages of a draw see different things as ", argument.name);
  }
}

void ArgumentTable::gather(const Code& code, const seam::Program& program, Inputs& inputs) const {
  inputs.constants.resize(program.constants_bytes);
  for (const Argument& argument : code.arguments) {
    if (argument.role == Argument::constants) {
      const auto& bytes = buffers_[argument.slot].bytes;
      const UInteger padded = (program.constants_bytes + code.constants_alignment - 1) / code.constants_alignment *
                              code.constants_alignment;
      require(bytes.size() >= padded, "overrun: ", code.name, " reads ", padded, " bytes of constants at slot ",
              argument.slot, ", which has ", bytes.size());
      require(!inputs.has_constants || std::equal(inputs.constants.begin(), inputs.constants.end(), bytes.begin()),
              "the stages of a draw see different constants");
      std::copy_n(bytes.begin(), program.constants_bytes, inputs.constants.begin());
      inputs.has_constants = true;
    } else if (argument.role == Argument::binding) {
      const seam::SetLayout& layout = program.sets[argument.group];
      gather_binding(code, argument, *std::ranges::find(layout, argument.index, &seam::Declaration::binding), inputs);
    }
  }
}

}  // namespace fenceline::model

namespace MTL {

namespace model = fenceline::model;
using model::ComputeEncoder;
using model::open;
using model::require;

ComputeCommandEncoder* CommandBuffer::computeCommandEncoder(const ComputePassDescriptor* descriptor) {
  const auto& pass = model::live<ComputePassDescriptor>(descriptor);
  require(pass.order == DispatchTypeSerial, "concurrent dispatches need barriers, which the model lacks");
  auto* encoder = model::begin_encoder<ComputeEncoder>(this);
  if (encoder == nullptr) return nullptr;
  const auto& counters = pass.counters.items[0];
  const model::Timer timer = encoder->commands->timer(counters.samples, counters.start, counters.end);
  encoder->record([=](model::Run& run) { run.list().begin_compute(run.label(timer)); });
  encoder->last_step = [](model::Run& run) { run.list().end_compute(); };
  return encoder;
}

void ComputeCommandEncoder::setComputePipelineState(const ComputePipelineState* state) {
  auto& encoder = open<ComputeEncoder>(this);
  encoder.pipeline = &encoder.commands->use<model::ComputePipelineState>(state);
}

void ComputeCommandEncoder::setBytes(const void* bytes, UInteger length, UInteger index) {
  open<ComputeEncoder>(this).table.set_bytes(bytes, length, index);
}

void ComputeCommandEncoder::setBuffer(const Buffer* buffer, UInteger offset, UInteger index) {
  open<ComputeEncoder>(this).table.set_buffer(buffer, offset, index);
}

void ComputeCommandEncoder::setTexture(const Texture* texture, UInteger index) {
  open<ComputeEncoder>(this).table.set_texture(texture, index);
}

void ComputeCommandEncoder::setSamplerState(const SamplerState* sampler, UInteger index) {
  open<ComputeEncoder>(this).table.set_sampler(sampler, index);
}

void ComputeCommandEncoder::dispatchThreadgroups(Size groups, Size threads) {
  require(groups.width != 0 && groups.height != 0 && groups.depth != 0, "a dispatch has an empty grid");
  open<ComputeEncoder>(this).dispatch(
      threads, {model::narrow(groups.width), model::narrow(groups.height), model::narrow(groups.depth)}, {});
}

void ComputeCommandEncoder::dispatchThreadgroups(const Buffer* indirect, UInteger offset, Size threads) {
  auto& encoder = open<ComputeEncoder>(this);
  encoder.dispatch(threads, {},
                   encoder.commands->use<model::Buffer>(indirect).at(offset, 12, 4, "an indirect dispatch"));
}

}  // namespace MTL
