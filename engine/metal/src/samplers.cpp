#include "samplers.hpp"

#include "formats.hpp"

namespace fenceline::metal {
namespace {

MTL::SamplerMinMagFilter filter_of(Filter filter) {
  return filter == Filter::linear ? MTL::SamplerMinMagFilterLinear : MTL::SamplerMinMagFilterNearest;
}

MTL::SamplerAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::clamp) return MTL::SamplerAddressModeClampToEdge;
  return wrap == Wrap::mirror ? MTL::SamplerAddressModeMirrorRepeat : MTL::SamplerAddressModeRepeat;
}

}  // namespace

Result<Ref<MTL::SamplerState>> create_sampler(MTL::Device& device, const Sampler& sampler) {
  const AutoreleasePool pool;
  const auto descriptor = make<MTL::SamplerDescriptor>();
  descriptor->setMagFilter(filter_of(sampler.magnify));
  descriptor->setMinFilter(filter_of(sampler.minify));
  descriptor->setMipFilter(sampler.mip == Filter::linear ? MTL::SamplerMipFilterLinear : MTL::SamplerMipFilterNearest);
  descriptor->setSAddressMode(address_mode(sampler.wrap_u));
  descriptor->setTAddressMode(address_mode(sampler.wrap_v));
  descriptor->setRAddressMode(address_mode(sampler.wrap_w));
  descriptor->setMaxAnisotropy(sampler.anisotropy);
  if (sampler.compare) descriptor->setCompareFunction(to_metal(*sampler.compare));
  auto state = NS::TransferPtr(device.newSamplerState(descriptor.get()));
  if (!state) return Error{ErrorCode::out_of_memory, "Metal has no memory for a sampler"};
  return state;
}

}  // namespace fenceline::metal
