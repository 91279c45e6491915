#pragma once

#include "record/recording.hpp"

namespace fenceline::detail {

// Every recording of a device. One that closes is retired like a resource, so its command lists, their descriptor
// pools and its scratch memory are used again under the same rule.
class Recordings final : Retirer {
 public:
  Recordings(Core& device, const RecordingServices& services, Deletions& deletions, Submitter& submitter)
      : device_(device), services_(services), deletions_(deletions), submitter_(submitter) {}

  Recording& open(const Held& held, Queue queue, std::string_view name, Where where);
  // These two close it, whatever happens. It may have used no backbuffer but this one.
  Result<Ticket> submit(Lock& lock, Recording& recording, TextureHandle backbuffer, seam::Swapchain* swapchain,
                        const Call& call);
  void abandon(Lock& lock, Recording& recording);

  // Those that are open, without their parts.
  [[nodiscard]] std::vector<Recording*> list_open(const Held& held) const;
  [[nodiscard]] bool any_open(const Held&) const { return !open_.empty(); }
  // The one that holds retired resources back, if there is one.
  [[nodiscard]] const Recording::Label* blocker(const Held& held) const;

  // Makes spares of those that have been reclaimed.
  void recycle_reclaimed(Lock& lock);
  [[nodiscard]] bool has_spare(const Held& held) const { return !spares_.empty(held); }
  void sweep(Lock& lock, Sweep which) {
    spares_.sweep(lock, which);
    services_.resources.sweep(lock, which);
  }

  [[nodiscard]] const std::vector<PassTime>& pass_times(const Held&) const { return pass_times_; }

 private:
  void close(const Held& held, Recording& recording, std::optional<Ticket> ticket);
  void reclaim(const Held&, Item item, Garbage&) override { reclaimed_.push(static_cast<Recording*>(item.object)); }
  void recycle(Lock& lock, std::unique_ptr<Recording> recording);

  Core& device_;
  const RecordingServices services_;
  Deletions& deletions_;
  Submitter& submitter_;
  std::vector<Recording*> open_;
  Fifo<Recording*, Garbage::capacity> reclaimed_;
  Spares<Recording> spares_;
  std::vector<PassTime> pass_times_;
};

}  // namespace fenceline::detail
