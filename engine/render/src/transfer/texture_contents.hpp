#pragma once

#include "resources/textures.hpp"
#include "transfer/uploader.hpp"

namespace fenceline::detail {

// Sees to it that a new texture holds what it should.
class TextureContents {
 public:
  TextureContents(Context& context, Timelines& timelines, Resources& resources, Textures& textures, MipLender& mips,
                  UploadSets& sets, FirstMips& first_mips, Uploader& uploader)
      : context_(context),
        timelines_(timelines),
        resources_(resources),
        textures_(textures),
        mips_(mips),
        sets_(sets),
        first_mips_(first_mips),
        uploader_(uploader) {}

  // Makes a texture with its data, and no owner yet. It takes the graphics queue if the given one cannot serve, and
  // sets `ticket` if there is data.
  Result<TextureHandle> create(Lock& lock, const TextureDesc& desc, Queue queue, Ticket& ticket, const Call& call);

 private:
  Result<> upload_mips(Lock& lock, TextureHandle texture, UploadTo to, std::uint32_t mips, const std::byte* next,
                       const Call& call);
  Result<> fill(Lock& lock, TextureHandle texture, Bytes data, Queue queue, Ticket& ticket, const Call& call);
  Result<> fill_without_data(Lock& lock, TextureHandle texture, const Call& call);

  Context& context_;
  Timelines& timelines_;
  Resources& resources_;
  Textures& textures_;
  MipLender& mips_;
  UploadSets& sets_;
  FirstMips& first_mips_;
  Uploader& uploader_;
};

}  // namespace fenceline::detail
