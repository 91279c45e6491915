#include "record/recording.hpp"

namespace fenceline::detail {

void Recording::open(const Held&, RecordingId id, Queue queue, std::string_view name, Where where) {
  Label& label = opening_.label;
  label.id = id;
  label.queue = queue;
  label.name = name;
  label.where = where;
}

void Recording::fail(const Error& cause) {
  if (!stream_.failure) stream_.failure = cause;
  render_.run().close();
}

Result<seam::CommandList*> Recording::open_list(Lock& lock) {
  if (stream_.lists.open() == nullptr) {
    FENCELINE_TRY(stream_.services.relief.retry(lock, {"recording", opening_.label.name}, [&] {
      return stream_.lists.begin(lock, context().backend(), opening_.label.queue, stream_.transients);
    }));
  }
  return stream_.lists.open();
}

void Recording::end_list(Lock& lock) {
  if (stream_.lists.open() == nullptr) return;
  if (const Result<> ended = lock.without([&] { return stream_.lists.end(); }); !ended)
    fail(context().note(lock, ended.error()));
}

Result<GroupHandle> Recording::add_transient_group(Lock& lock, std::span<const Binding> bindings, const Call& call) {
  if (const GroupHandle alike = stream_.transient_groups.try_add(lock, bindings)) return alike;
  const auto list = open_list(lock);
  FENCELINE_TRY(list);
  auto group = stream_.transients.add_group(lock, bindings, **list, call);
  if (group) stream_.transient_groups.remember(*group, bindings);
  return group;
}

Result<> Recording::check_between_passes(const Call& call) const {
  if (pass_ == PassKind::none) return {};
  return misuse(call, "it cannot be called inside a pass");
}

Result<> Recording::prepare_pass(Lock& lock, const Call& call) {
  FENCELINE_TRY(check_between_passes(call));
  FENCELINE_TRY(open_list(lock));
  return {};
}

// For a pass whose textures are known, and that has recorded nothing yet.
Result<> Recording::follow_swapchain() {
  if (!stream_.uses.has_swapchain()) return {};
  if (stream_.lists.should_split_for_swapchain()) {
    Lock lock(context().mutex());
    end_list(lock);
    FENCELINE_TRY(open_list(lock));
  }
  stream_.lists.note_swapchain();
  return {};
}

Result<seam::CommandList*> Recording::lend_list(Lock& lock, const Call& call) {
  FENCELINE_TRY(prepare_pass(lock, call));
  stream_.lists.note_swapchain();  // the user's commands may name anything
  return stream_.lists.open();
}

void Recording::enter_pass(const Held& held, PassKind kind) {
  pass_ = kind;
  (void)context().gate().enter(held, pass_visitor_);  // this thread is inside already, so it is not refused
}

[[gnu::flatten]] Result<RenderPass*> Recording::begin_render(Lock& lock, const RenderPassDesc& desc, const Call& call) {
  FENCELINE_TRY(prepare_pass(lock, call));
  FENCELINE_TRY(lock.without([&]() -> Result<> {
    auto pass = render_.resolve(desc, call);
    FENCELINE_TRY(pass);
    FENCELINE_TRY(follow_swapchain());
    render_.begin(*pass, desc.name);
    return {};
  }));
  enter_pass(lock, PassKind::render);
  return &render_pass_;
}

Result<ComputePass*> Recording::begin_compute(Lock& lock, std::string_view name, const Call& call) {
  FENCELINE_TRY(prepare_pass(lock, call));
  lock.without([&] { stream_.lists.open()->begin_compute(stream_.label_pass(name)); });
  enter_pass(lock, PassKind::compute);
  return &compute_pass_;
}

Result<CopyPass*> Recording::begin_copy(Lock& lock, const Call& call) {
  FENCELINE_TRY(prepare_pass(lock, call));
  enter_pass(lock, PassKind::copy);
  return &copy_pass_;
}

void Recording::end_pass() {
  switch (std::exchange(pass_, PassKind::none)) {
    case PassKind::render: render_.end(); break;
    case PassKind::compute: stream_.lists.open()->end_compute(); break;
    case PassKind::copy:
      if (const Result<> followed = stream_.failure ? Result<>() : follow_swapchain(); !followed)
        fail(followed.error());
      copies_.end();
      break;
    case PassKind::none: break;
  }
  stream_.lists.note_pass();
  close_shortcut();
  stream_.transient_buffers.publish();
}

void Recording::orphan() {
  fail({ErrorCode::misuse, "the commands were dropped"});
  opening_.orphan = true;
}

Result<> Recording::append(Lock& lock, Recording& part, const Call& call) {
  part.opening_.is_part = true;
  opening_.parts.push_back(&part);
  part.end_list(lock);
  if (part.stream_.failure) fail(*part.stream_.failure);  // which the callback has heard of
  if (part.stream_.failure || part.stream_.lists.sequence().empty()) return {};

  end_list(lock);
  stream_.lists.append(part.stream_.lists);
  stream_.counts.passes += part.stream_.counts.passes;
  stream_.counts.draws += part.stream_.counts.draws;
  stream_.counts.unmerged_draws += part.stream_.counts.unmerged_draws;
  stream_.counts.dispatches += part.stream_.counts.dispatches;
  return stream_.uses.append(part.stream_.uses, call);
}

[[gnu::flatten]] Result<Work> Recording::finish(Lock& lock, TextureHandle backbuffer, const Call& call) {
  end_list(lock);
  Uses& uses = stream_.uses;
  if (uses.backbuffer() && uses.backbuffer() != backbuffer)
    fail(misuse(call, "the commands use a backbuffer, so they must be appended to its frame"));
  if (stream_.failure) return *stream_.failure;
  uses.release_swapchain();  // its own frame keeps it
  return Work{opening_.label.queue,
              stream_.lists.sequence(),
              uses.after(),
              nullptr,
              uses.writes(),
              opening_.label.where,
              stream_.lists.count_without_swapchain()};
}

void Recording::discard(Lock& lock) {
  end_list(lock);
  lock.without([&] { stream_.lists.abandon(); });
  for (Recording* part : opening_.parts) part->discard(lock);
  lock.without([&] { stream_.uses.release_swapchain(); });
  opening_.publishes_times = false;
}

void Recording::report_times(Lock& lock, std::vector<PassTime>& times) {
  if (!opening_.publishes_times) return;
  lock.without([&] { stream_.lists.read_timers(); });
  stream_.lists.report_times(times);
}

void Recording::reset(Lock& lock) {
  constexpr std::size_t items_in_a_list = 256;  // for its native pools
  const Counts& counts = stream_.counts;
  high_water_.note_use(counts.passes + counts.draws + counts.dispatches + counts.copies +
                       stream_.lists.own_count() * items_in_a_list + stream_.transients.count());
  stream_.reset(lock);
  reset_keeping_capacity(opening_);
}

std::string describe(const Recording::Label& label) {
  return text(named("recording", label.name), " (", describe(label.where), ")");
}

}  // namespace fenceline::detail
