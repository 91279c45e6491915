#include "record/plain_draws.hpp"
#include "record/recording.hpp"

namespace fenceline {
namespace {

// These two are kept out of line, so that a draw which joins a run saves no registers for them.
[[gnu::noinline]] void draw_with_every_check(detail::Recording& recording, const Draw& draw, Where where,
                                             bool in_list) {
  const detail::Call call{in_list ? "add" : "draw", where};
  recording.in_pass(detail::PassKind::render, call, [&] { return recording.render().draw(draw, in_list, call); });
}

[[gnu::noinline, gnu::flatten]] void draw_outside_a_run(detail::Recording& recording, const Draw& draw, Where where) {
  if (recording.pass() != detail::PassKind::render || !recording.render().try_as_written(draw))
    draw_with_every_check(recording, draw, where, false);
}

bool join_run(detail::Recording& recording, const Draw& draw) {
  return recording.render().run().join(recording.stream(), draw);
}

}  // namespace

[[gnu::flatten]] void RenderPass::draw(const Draw& draw, Where where) {
  if (!join_run(recording_, draw)) [[unlikely]]
    draw_outside_a_run(recording_, draw, where);
}

[[gnu::flatten]] void DrawList::add(const Draw& draw, Where where) {
  if (!join_run(recording_, draw)) [[unlikely]]
    draw_with_every_check(recording_, draw, where, true);
}

void RenderPass::finish_list() {
  if (recording_.pass() == detail::PassKind::render) recording_.render().issue_deferred_draws();
}

}  // namespace fenceline
