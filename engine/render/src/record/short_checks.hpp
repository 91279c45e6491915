// How the short paths of a draw check its groups, vertices and indices.
#pragma once

#include "record/draw_checks.hpp"

namespace fenceline::detail {

// Calls `take(form, slides)` if a group is whole, has a form for the layout, and needs no watching. The form has the
// `units` and the `native` group, and the slides are null for most.
template <bool in_record, class Take>
[[gnu::always_inline]] inline bool try_group(Stream& stream, GroupHandle group, const FormLayout* layout,
                                             const PipelineFacts& pipeline, Take take) {
  Uses& uses = stream.uses;
  const auto* part = stream.transient_groups.find_recent(group);
  const ReadyForm* ready = uses.resources().ready_groups()[in_record].find(part != nullptr ? part->whole : group);
  if (ready != nullptr && ready->layout == layout) [[likely]] {
    part == nullptr ? take(*ready, nullptr) : take(*ready, &part->slides);
    return true;
  }
  const seam::Slides* slides = nullptr;
  const GroupForm* form = look_up(uses, group, layout, slides);
  if (form == nullptr || needs_watching(uses, *form, pipeline)) [[unlikely]]
    return false;
  take(*form, slides);
  return true;
}

// These two give the geometry of a live buffer that allows a use of some bytes, or else null. What they return lasts
// until the next call.

// It knows only the ready buffers, but calls nothing, so its caller saves few registers.
class ReadyGeometry {
 public:
  explicit ReadyGeometry(Stream& stream) : ready_(stream.uses.resources().ready_buffers()) {}

  [[gnu::always_inline]] const Geometry* find(BufferSlice slice, const BufferUse& use) const {
    const Geometry* geometry = ready_.find(slice.buffer);
    if (geometry == nullptr) [[unlikely]]
      return nullptr;
    return lies_well(slice, use, use.usage == Usage::index ? geometry->index_bytes : geometry->vertex_bytes) ? geometry
                                                                                                             : nullptr;
  }

 private:
  const ReadyBuffers& ready_;
};

class AnyGeometry {
 public:
  explicit AnyGeometry(Stream& stream) : stream_(stream) {}

  [[gnu::always_inline]] const Geometry* find(BufferSlice slice, const BufferUse& use) {
    const Storage* storage = nullptr;
    if (!look_up(stream_, slice, use, storage) || !Geometry::can_describe(*storage)) return nullptr;
    found_ = Geometry::of(*storage, use.usage);
    return &found_;
  }

 private:
  Stream& stream_;
  Geometry found_;
};

}  // namespace fenceline::detail
