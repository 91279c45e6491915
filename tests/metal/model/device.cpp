// The device and its resources.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <fenceline/vulkan.hpp>

#include "objects.hpp"

namespace fenceline::model {
namespace {

Allocation& allocation_of(const MTL::Resource* resource) {
  auto* buffer = dynamic_cast<Buffer*>(&live<MTL::Resource>(resource));
  return buffer != nullptr ? buffer->allocation : live<Texture>(resource).allocation;
}

TextureShape checked_shape(Device& device, const MTL::TextureDescriptor& descriptor) {
  const MTL::TextureType type = descriptor.type;
  const bool volume = type == MTL::TextureType3D;
  const bool cube = type == MTL::TextureTypeCube || type == MTL::TextureTypeCubeArray;
  const bool array = type == MTL::TextureType2DArray || type == MTL::TextureTypeCubeArray;
  const bool multisampled = type == MTL::TextureType2DMultisample;
  const Format format = engine_format(descriptor.format);
  const FormatInfo& facts = format_info(format);
  const auto [shortest, longest] = std::minmax({descriptor.columns, descriptor.rows, descriptor.planes});

  require(format != Format::none, "a texture needs a pixel format");
  require(shortest >= 1 && longest <= (volume ? 2048 : 16384), "a texture's side of ", longest, " is beyond the limit");
  require(volume || descriptor.planes == 1, "only a 3D texture has a depth");
  require(!cube || descriptor.columns == descriptor.rows, "a cube's faces must be square");
  require(descriptor.slices >= 1 && descriptor.slices <= (array ? 2048 : 1),
          "this texture cannot have an array length of ", descriptor.slices);
  require(
      descriptor.levels >= 1 && descriptor.levels <= static_cast<UInteger>(std::bit_width(multisampled ? 1 : longest)),
      "this texture cannot have ", descriptor.levels, " mipmap levels");
  require(multisampled == (descriptor.samples > 1) && device.supportsTextureSampleCount(descriptor.samples),
          "this texture cannot have ", descriptor.samples, " samples");
  require(descriptor.storage != MTL::StorageModeShared || device.mac.apple_silicon,
          "only Apple silicon has shared textures");
  require(descriptor.storage == MTL::StorageModePrivate || !(facts.depth || multisampled),
          "depth and multisample textures must be private");
  require(!(volume && facts.depth), "a 3D texture cannot have a depth format");

  const bool written = (descriptor.uses & MTL::TextureUsageShaderWrite) != 0;
  const bool target = (descriptor.uses & MTL::TextureUsageRenderTarget) != 0;
  require(!written || !(facts.depth || facts.srgb || facts.block > 1 || multisampled), "shaders cannot write this ",
          facts.name, " texture");
  require(!target || facts.block == 1, "a compressed texture cannot be a render target");
  return {.usage = ((descriptor.uses & MTL::TextureUsageShaderRead) != 0 ? Usage::sampled : Usage::none) |
                   (written ? Usage::storage : Usage::none) | (target ? Usage::target : Usage::none),
          .format = format,
          .type = volume  ? TextureType::volume
                  : cube  ? (array ? TextureType::cube_array : TextureType::cube)
                  : array ? TextureType::array
                          : TextureType::flat,
          .size = {narrow(descriptor.columns), narrow(descriptor.rows), narrow(descriptor.planes)},
          .layers = (cube ? 6 : 1) * narrow(descriptor.slices),
          .mips = narrow(descriptor.levels),
          .samples = narrow(descriptor.samples)};
}

std::uint64_t in_pages(std::uint64_t bytes) { return (bytes + 255) / 256 * 256; }

Wrap wrap_of(MTL::SamplerAddressMode mode) {
  if (mode == MTL::SamplerAddressModeRepeat) return Wrap::repeat;
  return mode == MTL::SamplerAddressModeMirrorRepeat ? Wrap::mirror : Wrap::clamp;
}

// By name, and not by a cast, so that the backend's casts are put to the test.
Compare compare_of(MTL::CompareFunction function) {
  switch (function) {
    case MTL::CompareFunctionNever: return Compare::never;
    case MTL::CompareFunctionLess: return Compare::less;
    case MTL::CompareFunctionEqual: return Compare::equal;
    case MTL::CompareFunctionLessEqual: return Compare::less_equal;
    case MTL::CompareFunctionGreater: return Compare::greater;
    case MTL::CompareFunctionNotEqual: return Compare::not_equal;
    case MTL::CompareFunctionGreaterEqual: return Compare::greater_equal;
    case MTL::CompareFunctionAlways: return Compare::always;
  }
  fault("no such compare function");
}

StencilOp stencil_op(MTL::StencilOperation operation) {
  switch (operation) {
    case MTL::StencilOperationKeep: return StencilOp::keep;
    case MTL::StencilOperationZero: return StencilOp::zero;
    case MTL::StencilOperationReplace: return StencilOp::replace;
    case MTL::StencilOperationIncrementClamp: return StencilOp::increment;
    case MTL::StencilOperationDecrementClamp: return StencilOp::decrement;
    case MTL::StencilOperationInvert: return StencilOp::invert;
    case MTL::StencilOperationIncrementWrap: return StencilOp::increment_wrap;
    case MTL::StencilOperationDecrementWrap: return StencilOp::decrement_wrap;
  }
  fault("no such stencil operation");
}

StencilFace stencil_face(const MTL::StencilDescriptor& face) {
  return {compare_of(face.compare), stencil_op(face.fail), stencil_op(face.depth_fail), stencil_op(face.pass)};
}

}  // namespace

void Allocation::take(Device& from, std::uint64_t size, MTL::StorageMode mode) {
  device = NS::RetainPtr(&from);
  bytes = in_pages(size);
  storage = mode;
  from.allocated += bytes;
}

seam::BufferAt Buffer::at(UInteger offset, UInteger bytes, UInteger alignment, const char* what) const {
  require(offset % alignment == 0, what, ": offset ", offset, " is not a multiple of ", alignment);
  require(offset <= length && bytes <= length - offset, "overrun: ", what, " needs ", bytes, " bytes at ", offset,
          " of a buffer of ", length);
  return {vulkan.get(), offset};
}

seam::Subresource Texture::image(UInteger level, UInteger slice) {
  require(level < mips.count && slice < vulkan()->shape.layers, "overrun: a texture has no level ", level, " of slice ",
          slice);
  return {vulkan(), mips.first + narrow(level), narrow(slice)};
}

}  // namespace fenceline::model

namespace MTL {

namespace model = fenceline::model;
namespace seam = fenceline::seam;
using model::live;
using model::require;

NS::Array* CopyAllDevices() {
  // Metal's debug layer turns on Vulkan's, which then checks the model. Every draw gets bindings of its own.
  const fenceline::DeviceDesc desc{
      .validate = std::getenv("MTL_DEBUG_LAYER") != nullptr,
      .time_passes = true,
      .on_message =
          [](const fenceline::Message& message) { model::fault("Vulkan says: " + std::string(message.text)); },
      .fast_paths = false};
  auto* device = new model::Device;
  device->vulkan = model::must(fenceline::vulkan::create_backend(desc));
  auto* devices = new NS::Array;
  devices->items.push_back(NS::TransferPtr<NS::Object>(device));
  return devices;
}

NS::String* Device::name() const {
  const std::string name = "Metal model on " + live<model::Device>(this).vulkan->info.adapter.name;
  return NS::String::string(name.c_str(), NS::UTF8StringEncoding);
}

bool Device::lowPower() const { return !live<model::Device>(this).mac.apple_silicon; }
bool Device::hasUnifiedMemory() const { return live<model::Device>(this).mac.apple_silicon; }
std::uint64_t Device::recommendedMaxWorkingSetSize() const { return live<model::Device>(this).mac.working_set; }
UInteger Device::currentAllocatedSize() const { return live<model::Device>(this).allocated; }
UInteger Device::maxBufferLength() const { return live<model::Device>(this).vulkan->info.limits.buffer_bytes; }
bool Device::supportsFamily(GPUFamily family) {
  return family == GPUFamilyMac2 && live<model::Device>(this).mac.supported;
}
bool Device::supportsCounterSampling(CounterSamplingPoint /*point*/) {
  return live<model::Device>(this).mac.apple_silicon;
}

bool Device::supportsTextureSampleCount(UInteger count) {
  return live<model::Device>(this).vulkan->supports(fenceline::Format::rgba8_unorm, fenceline::Usage::target,
                                                    model::narrow(count));
}

bool Device::supports32BitFloatFiltering() const {
  return live<model::Device>(this).vulkan->abilities(fenceline::Format::rgba32_float).filter;
}

bool Device::supports32BitMSAA() const {
  return live<model::Device>(this).vulkan->supports(fenceline::Format::rgba32_uint, fenceline::Usage::target, 4);
}

bool Device::supportsBCTextureCompression() const {
  return live<model::Device>(this).vulkan->supports(fenceline::Format::bc7_srgb, fenceline::Usage::sampled, 1);
}

Buffer* Device::newBuffer(UInteger length, ResourceOptions options) {
  auto& device = live<model::Device>(this);
  const auto storage = static_cast<StorageMode>(options >> 4 & 15);
  require(length != 0 && length <= maxBufferLength(), "a buffer cannot have a length of ", length);
  require(storage == StorageModeShared || storage == StorageModePrivate,
          "the model has only shared and private buffers");
  require((options & ResourceHazardTrackingModeUntracked) == 0,
          "an untracked buffer needs fences, which the model lacks");
  if (model::allocation_fails("newBuffer")) return nullptr;
  auto vulkan = device.vulkan->create_buffer(
      {.memory = storage == StorageModeShared ? seam::Memory::dynamic : seam::Memory::device, .size = length});
  if (!vulkan) return nullptr;
  auto* buffer = new model::Buffer;
  buffer->allocation.take(device, length, storage);
  buffer->vulkan = *std::move(vulkan);
  buffer->length = length;
  return buffer;
}

SizeAndAlign Device::heapTextureSizeAndAlign(const TextureDescriptor* descriptor) {
  return {model::in_pages(
              packed_bytes(model::checked_shape(live<model::Device>(this), live<TextureDescriptor>(descriptor)))),
          256};
}

Texture* Device::newTexture(const TextureDescriptor* descriptor) {
  auto& device = live<model::Device>(this);
  const fenceline::TextureShape shape = model::checked_shape(device, live<TextureDescriptor>(descriptor));
  if (model::allocation_fails("newTexture")) return nullptr;
  auto vulkan = device.vulkan->create_texture({.shape = shape});
  if (!vulkan) return nullptr;
  auto* texture = new model::Texture;
  texture->allocation.take(device, packed_bytes(shape), descriptor->storage);
  texture->owned = *std::move(vulkan);
  texture->type = descriptor->type;
  texture->format = descriptor->format;
  texture->usage = descriptor->uses;
  texture->mips = {0, shape.mips};
  return texture;
}

SamplerState* Device::newSamplerState(const SamplerDescriptor* descriptor) {
  using fenceline::Filter;
  const auto& wanted = live<SamplerDescriptor>(descriptor);
  require(wanted.anisotropy >= 1 && wanted.anisotropy <= 16, "anisotropy runs from 1 to 16");
  if (model::allocation_fails("newSamplerState")) return nullptr;
  const auto filter = [](bool linear) { return linear ? Filter::linear : Filter::nearest; };
  auto* state = new model::SamplerState;
  state->mipmapped = wanted.mip != SamplerMipFilterNotMipmapped;
  state->sampler = {filter(wanted.magnify == SamplerMinMagFilterLinear),
                    filter(wanted.minify == SamplerMinMagFilterLinear),
                    filter(wanted.mip == SamplerMipFilterLinear),
                    model::wrap_of(wanted.s),
                    model::wrap_of(wanted.t),
                    model::wrap_of(wanted.r),
                    static_cast<std::uint8_t>(wanted.anisotropy),
                    model::compare_of(wanted.compare)};
  return state;
}

DepthStencilState* Device::newDepthStencilState(const DepthStencilDescriptor* descriptor) {
  const auto& wanted = live<DepthStencilDescriptor>(descriptor);
  if (model::allocation_fails("newDepthStencilState")) return nullptr;
  auto* made = new model::DepthStencilState;
  made->state = {.compare = model::compare_of(wanted.compare), .write = wanted.write};
  made->uses_stencil = wanted.front || wanted.back;
  if (!made->uses_stencil) return made;
  require(wanted.front && wanted.back && wanted.front->read_mask == wanted.back->read_mask &&
              wanted.front->write_mask == wanted.back->write_mask,
          "the model needs both stencil faces, with the same masks");
  made->state.stencil_front = model::stencil_face(*wanted.front.get());
  made->state.stencil_back = model::stencil_face(*wanted.back.get());
  made->state.stencil_read_mask = static_cast<std::uint8_t>(wanted.front->read_mask);
  made->state.stencil_write_mask = static_cast<std::uint8_t>(wanted.front->write_mask);
  return made;
}

void Resource::setLabel(const NS::String* label) {
  model::require_alive(this);
  model::require_alive(label);
}

StorageMode Resource::storageMode() const { return model::allocation_of(this).storage; }
UInteger Resource::allocatedSize() const { return model::allocation_of(this).bytes; }

void* Buffer::contents() {
  require(storageMode() == StorageModeShared, "a private buffer has no contents for the CPU");
  return live<model::Buffer>(this).vulkan->mapped;
}

TextureType Texture::textureType() const { return live<model::Texture>(this).type; }
PixelFormat Texture::pixelFormat() const { return live<model::Texture>(this).format; }
UInteger Texture::width() const { return live<model::Texture>(this).size().width; }
UInteger Texture::height() const { return live<model::Texture>(this).size().height; }

Texture* Texture::newTextureView(PixelFormat format, TextureType type, NS::Range levels, NS::Range slices) {
  auto& parent = live<model::Texture>(this);
  require(!parent.framebuffer_only, "a framebuffer-only texture can have no views");
  require(type == parent.type ||
              ((parent.type == TextureTypeCube || parent.type == TextureTypeCubeArray) && type == TextureType2DArray),
          "a view cannot have this type");
  require(levels.length != 0 && levels.location + levels.length <= parent.mips.count, "overrun: a view's levels");
  require(format == parent.format || model::engine_format(format) == plain_format(model::engine_format(parent.format)),
          "without the usage for that, a view's format can only leave out the sRGB conversion");
  require(slices.location == 0 && slices.length == parent.vulkan()->shape.layers,
          "the model's views have all of their texture's slices");
  if (model::allocation_fails("newTextureView")) return nullptr;
  auto* view = new model::Texture;
  view->allocation.take(*parent.allocation.device.get(), 0, parent.allocation.storage);
  view->parent = NS::RetainPtr(&parent);
  view->type = type;
  view->format = format;
  view->usage = parent.usage;
  view->mips = {parent.mips.first + model::narrow(levels.location), model::narrow(levels.length)};
  return view;
}

NS::Array* Device::counterSets() const {
  auto* sets = model::autoreleased(new NS::Array);
  sets->items.push_back(NS::TransferPtr<NS::Object>(new CounterSet));
  return sets;
}

void Device::sampleTimestamps(Timestamp* cpu, Timestamp* gpu) {
  *cpu = static_cast<Timestamp>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
  *gpu = *cpu / model::gpu_tick;
}

CounterSampleBuffer* Device::newCounterSampleBuffer(const CounterSampleBufferDescriptor* descriptor,
                                                    NS::Error** /*error*/) {
  const auto& wanted = live<CounterSampleBufferDescriptor>(descriptor);
  require(wanted.set && wanted.storage == StorageModeShared,
          "a sample buffer that the CPU resolves needs a counter set and shared storage");
  require(wanted.count * sizeof(Timestamp) <= 32 << 10, "a sample buffer holds 32 KiB at most");
  if (model::allocation_fails("newCounterSampleBuffer")) return nullptr;
  auto* buffer = new model::CounterSampleBuffer;
  buffer->stamps.resize(wanted.count);
  return buffer;
}

NS::Data* CounterSampleBuffer::resolveCounterRange(NS::Range range) {
  const auto& stamps = live<model::CounterSampleBuffer>(this).stamps;
  require(range.location + range.length <= stamps.size(), "overrun: resolving counters");
  auto* data = model::autoreleased(new NS::Data);
  data->words.assign(stamps.data() + range.location, stamps.data() + range.location + range.length);
  return data;
}

}  // namespace MTL
