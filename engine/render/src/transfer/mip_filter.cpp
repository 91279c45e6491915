#include "transfer/mip_filter.hpp"

#include <algorithm>
#include <mips.comp.hpp>

#include "base/sizes.hpp"

namespace fenceline::detail {
namespace {

constexpr std::uint32_t most_layers_in_piece = 6;
constexpr std::uint32_t most_mips = 32;
constexpr std::uint32_t workgroup_size = 64;

enum class Encoding : std::uint32_t { unorm8, snorm8, srgb8, unorm16, snorm16, float16, float32, rgb10a2, rg11b10 };

Encoding encoding_of(Format format) {
  using enum Format;
  switch (format) {
    case rgba8_snorm: return Encoding::snorm8;
    case rgba8_srgb:
    case bgra8_srgb: return Encoding::srgb8;
    case rg16_unorm:
    case rgba16_unorm: return Encoding::unorm16;
    case rg16_snorm:
    case rgba16_snorm: return Encoding::snorm16;
    case r16_float:
    case rg16_float:
    case rgba16_float: return Encoding::float16;
    case r32_float:
    case rg32_float:
    case rgba32_float: return Encoding::float32;
    case rgb10a2_unorm: return Encoding::rgb10a2;
    case rg11b10_float: return Encoding::rg11b10;
    default: return Encoding::unorm8;
  }
}

using Triple = std::array<std::uint32_t, 3>;

// Texels of one mip, and where they lie in the work buffer. Layers count as a depth that does not shrink.
struct Box {
  Triple mip_size{};
  std::uint32_t mip = 0;
  Triple start{};
  std::uint32_t first_word = 0;
  Triple size{};
  std::uint32_t word_count = 0;
};

// The constants of mips.comp.
struct MipStep {
  Box source;
  Box target;
  Encoding encoding;
  std::uint32_t texel_bits;
};
static_assert(sizeof(Box) == 48 && sizeof(MipStep) == 104);

// Cuts a texture's mips into pieces that fit the work buffer. A piece is a row of boxes, each made from the one before.
template <class Visit>
class Pieces {
 public:
  Pieces(const TextureShape& shape, std::uint64_t work_bytes, Visit visit)
      : shape_(shape), work_words_(work_bytes / 4), visit_(visit) {}

  void visit_all() {
    for (std::uint32_t layer = 0; layer < shape_.layers; layer += most_layers_in_piece) {
      for (std::uint32_t mip = 0; mip + 1 < shape_.mips && !visit_rest(mip, layer); ++mip) {
        visit_parts(whole(mip + 1, layer));
      }
    }
  }

 private:
  [[nodiscard]] Box whole(std::uint32_t mip, std::uint32_t layer) const {
    const auto [width, height, depth] = mip_size(shape_.size, mip);
    const std::uint32_t layers = std::min(shape_.layers - layer, most_layers_in_piece);
    return {.mip_size = {width, height, depth * shape_.layers},
            .mip = mip,
            .start = {0, 0, layer},
            .size = {width, height, depth * layers}};
  }

  // Lays the boxes out one after another, and visits them, if they fit.
  bool try_piece(std::span<Box> boxes) {
    std::uint64_t used = 0;
    for (Box& box : boxes) {
      const std::uint64_t words = round_up(packed_bytes(shape_.format, {box.size[0], box.size[1], box.size[2]}), 4) / 4;
      box.first_word = static_cast<std::uint32_t>(used);
      box.word_count = static_cast<std::uint32_t>(words);
      used += round_up(words, 4);  // a multiple of any texel
      if (used > work_words_) return false;
    }
    visit_(boxes);
    return true;
  }

  bool visit_rest(std::uint32_t first_mip, std::uint32_t layer) {
    std::array<Box, most_mips> boxes;
    for (std::uint32_t mip = first_mip; mip < shape_.mips; ++mip) boxes[mip - first_mip] = whole(mip, layer);
    return try_piece(std::span(boxes).first(shape_.mips - first_mip));
  }

  void visit_parts(const Box& target) {
    Box source = whole(target.mip - 1, 0);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::uint64_t from = source.mip_size[axis];
      const std::uint64_t to = target.mip_size[axis];
      const std::uint64_t end = ((target.start[axis] + target.size[axis]) * from + to - 1) / to;
      source.start[axis] = static_cast<std::uint32_t>(target.start[axis] * from / to);
      source.size[axis] = static_cast<std::uint32_t>(end - source.start[axis]);
    }
    if (std::array piece{source, target}; try_piece(piece)) return;

    const auto longest = std::ranges::max_element(target.size) - target.size.begin();
    Box first = target;
    Box second = target;
    first.size[longest] /= 2;
    second.start[longest] += first.size[longest];
    second.size[longest] -= first.size[longest];
    visit_parts(first);
    visit_parts(second);
  }

  const TextureShape& shape_;
  std::uint64_t work_words_;
  Visit visit_;
};

// Copies between boxes of a texture and the work buffer.
class BoxCopies {
 public:
  BoxCopies(std::span<const Box> boxes, seam::Texture& texture, seam::BufferAt work) {
    const bool volume = texture.shape.type == TextureType::volume;
    for (const Box& box : boxes) {
      const auto [x, y, z] = box.start;
      const Extent size{box.size[0], box.size[1], volume ? box.size[2] : 1};
      for (std::uint32_t layer = 0; layer < box.size[2] / size.depth; ++layer) {
        const std::uint64_t offset =
            box.first_word * std::uint64_t{4} + layer * packed_bytes(texture.shape.format, size);
        copies_[count_++] = {{work.buffer, work.offset + offset},
                             &texture,
                             {box.mip, volume ? 0 : z + layer, {x, y, volume ? z : 0}, size}};
      }
    }
  }

  [[nodiscard]] std::span<const seam::TexelCopy> all() const { return {copies_.data(), count_}; }

 private:
  std::array<seam::TexelCopy, most_mips * most_layers_in_piece> copies_;
  std::size_t count_ = 0;
};

}  // namespace

bool halves_evenly(const TextureShape& shape) {
  for (std::uint32_t mip = 0; mip + 1 < shape.mips; ++mip) {
    const auto [width, height, depth] = mip_size(shape.size, mip);
    for (const std::uint32_t side : {width, height, depth}) {
      if (side > 1 && side % 2 != 0) return false;
    }
  }
  return true;
}

const Shader& MipFilter::shader() { return shaders::mips_comp; }

void MipFilter::record(seam::CommandList& list, seam::Texture& texture) const {
  const Format format = texture.shape.format;
  const std::array touched{&texture};
  const auto filter = [&](std::span<const Box> boxes) {
    list.copy({.read = touched, .from_textures = BoxCopies(boxes.first(1), texture, work).all()});
    list.begin_compute({"mips"});
    for (std::size_t box = 1; box < boxes.size(); ++box) {
      const MipStep step{boxes[box - 1], boxes[box], encoding_of(format), format_info(format).bytes * 8U};
      list.note(seam::Use::of(work, 0, work_bytes, seam::phase::compute, true));
      list.dispatch({{pipeline, {group}, reinterpret_cast<const std::byte*>(&step)},
                     {(step.target.word_count + workgroup_size - 1) / workgroup_size}});
    }
    list.end_compute();
    list.copy({.written = touched, .to_textures = BoxCopies(boxes.subspan(1), texture, work).all()});
  };
  Pieces(texture.shape, work_bytes, filter).visit_all();
}

}  // namespace fenceline::detail
