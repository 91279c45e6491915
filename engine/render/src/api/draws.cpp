#include "record/plain_draws.hpp"
#include "record/recording.hpp"

namespace fenceline {
namespace {

using detail::Recording;

// A draw goes down these steps until one takes it. Each is a function of its own, so that none saves registers for the
// next.

[[gnu::noinline]] void draw_with_every_check(Recording& recording, const Draw& draw, Where where, bool in_list) {
  const detail::Call call{in_list ? "add" : "draw", where};
  recording.in_pass(detail::PassKind::render, call, [&] { return recording.render().draw(draw, in_list, call); });
}

[[gnu::noinline, gnu::flatten]] void draw_as_written(Recording& recording, const Draw& draw, Where where,
                                                     bool in_list) {
  if (in_list || recording.pass() != detail::PassKind::render || !recording.render().try_as_written(draw))
    draw_with_every_check(recording, draw, where, in_list);
}

template <class Source, bool indexed>
[[gnu::noinline, gnu::flatten]] void join_run(Recording& recording, const Draw& draw, Where where, bool in_list) {
  if (recording.render().run().join<Source, indexed>(recording.stream(), draw)) [[likely]]
    return;
  if constexpr (std::is_same_v<Source, detail::ReadyGeometry>) {
    join_run<detail::AnyGeometry, indexed>(recording, draw, where, in_list);
  } else {
    draw_with_every_check(recording, draw, where, in_list);
  }
}

[[gnu::always_inline]] inline void add_draw(Recording& recording, const Draw& draw, Where where, bool in_list) {
  if (!recording.render().run().may_take(draw)) return draw_as_written(recording, draw, where, in_list);
  if (draw.indices.buffer) return join_run<detail::ReadyGeometry, true>(recording, draw, where, in_list);
  join_run<detail::ReadyGeometry, false>(recording, draw, where, in_list);
}

}  // namespace

void RenderPass::draw(const Draw& draw, Where where) { add_draw(recording_, draw, where, false); }

void DrawList::add(const Draw& draw, Where where) { add_draw(recording_, draw, where, true); }

void RenderPass::finish_list() {
  if (recording_.pass() == detail::PassKind::render) recording_.render().issue_deferred_draws();
}

}  // namespace fenceline
