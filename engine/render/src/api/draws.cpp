#include "record/recording.hpp"

namespace fenceline {
namespace {

// Kept out of line, so that the short path saves no registers for it.
[[gnu::noinline]] void draw_with_every_check(detail::Recording& recording, const Draw& draw, Where where,
                                             bool in_list) {
  const detail::Call call{in_list ? "add" : "draw", where};
  recording.in_pass(detail::PassKind::render, call, [&] { return recording.render().draw(draw, in_list, call); });
}

void add_draw(detail::Recording& recording, const Draw& draw, Where where, bool in_list) {
  if (!recording.render().run().join(recording.stream(), draw)) [[unlikely]]
    draw_with_every_check(recording, draw, where, in_list);
}

}  // namespace

[[gnu::flatten]] void RenderPass::draw(const Draw& draw, Where where) { add_draw(recording_, draw, where, false); }

[[gnu::flatten]] void DrawList::add(const Draw& draw, Where where) { add_draw(recording_, draw, where, true); }

void RenderPass::finish_list() {
  if (recording_.pass() == detail::PassKind::render) recording_.render().issue_deferred_draws();
}

}  // namespace fenceline
