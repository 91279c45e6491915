#pragma once

#include "resources/pipelines.hpp"
#include "schedule/frames.hpp"
#include "transfer/buffer_contents.hpp"

namespace fenceline::detail {

// The state behind a Device: its parts, each of which is given only those above it in this list. It outlives the Device
// while owners, surfaces or commands do, but with nothing native left in it.
class Core : public std::enable_shared_from_this<Core> {
 public:
  Core(std::unique_ptr<seam::Backend> backend, DeviceDesc desc) : context(std::move(backend), std::move(desc)) {}

  // base/
  Context context;

  // timeline/
  Timelines timelines{context};
  Deletions deletions;

  // memory/
  Ledger ledger{context.desc().memory_limit};
  Relief relief{std::bind_front(&Core::relieve, this)};  // lets a failed allocation call `pressure`
  Allocator allocator{context, ledger, relief};

  // resources/
  MovedStorage moved_storage{deletions, allocator};
  GroupForms group_forms{context, deletions};
  const Stores stores{deletions, allocator, moved_storage, group_forms};
  Resources resources{context, relief, stores};
  GroupBuilder groups{context, relief, stores, resources};
  Buffers buffers{context, stores, resources, groups};
  Textures textures{context, allocator, resources};
  Pipelines pipelines{context, relief, group_forms, resources};

  // transfer/
  DirectWrites direct_writes;
  MipLender mips{context, relief, resources, buffers, group_forms};
  UploadSets upload_sets{timelines, deletions, allocator, mips};
  FirstMips first_mips{timelines, resources, upload_sets};
  Submitter submitter{context, timelines, buffers, direct_writes, upload_sets, first_mips};
  Staging staging{timelines, allocator, upload_sets, submitter};
  Uploader uploader{resources, upload_sets, staging};
  BufferContents buffer_contents{context, timelines, resources, buffers, direct_writes, upload_sets, uploader};
  TextureContents texture_contents{context, timelines, resources, textures, mips, upload_sets, first_mips, uploader};

  // record/
  Recordings recordings{
      *this, {context, relief, allocator, resources, buffers, groups, direct_writes, mips}, deletions, submitter};

  // schedule/
  Reclaimer reclaimer{context, timelines, ledger, stores, direct_writes, upload_sets, submitter, recordings};
  Pressure pressure{context, timelines, ledger, allocator, resources, submitter, recordings, reclaimer};
  Surfaces surfaces{{context, timelines, ledger, relief, submitter}, resources, textures, texture_contents};
  Frames frames{context, timelines, ledger, resources, submitter, recordings, reclaimer, pressure};

  // Hands a new resource to the user.
  template <class Kind>
  Owner<Kind> own(const Held&, Handle<Kind> handle) {
    ++owner_count_;
    return {*this, handle};
  }
  // After the last owner of a dropped Device, it returns what keeps this alive: let go of that after the lock.
  [[nodiscard]] std::shared_ptr<Core> remove_owner(const Held&) {
    return --owner_count_ == 0 ? std::move(kept_for_owners_) : nullptr;
  }
  Result<> destroy_for_user(const Held& held, AnyHandle handle, Where where);

  // Frees all that is native. It takes the lock.
  void shut_down();

 private:
  Result<> relieve(Lock& lock, const Need& need, const Error& failure, const Relief::Attempt& attempt) {
    return pressure.relieve(lock, need, failure, attempt);
  }
  template <class Kind>
  Result<> destroy_for_user(const Held& held, Handle<Kind> handle, Where where);

  std::size_t owner_count_ = 0;
  bool leaks_destroyed_ = false;
  std::shared_ptr<Core> kept_for_owners_;
};

// Runs `body(lock)` for a public call, unless the device is being dropped. The callback hears of a misuse last, with no
// lock held and nothing left half done, so it may throw or use the device.
template <class Body>
[[gnu::always_inline]] inline auto serve(Core& core, Body body) -> decltype(body(std::declval<Lock&>())) {
  Visit visit(core.context);
  auto result = visit ? body(visit.lock) : device_is_dropped();
  if (!result) [[unlikely]]
    visit.lock.without([&] { core.context.announce(result.error()); });
  return result;
}

}  // namespace fenceline::detail
