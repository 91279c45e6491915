#pragma once

#include "schedule/merge_trial.hpp"
#include "schedule/pressure.hpp"
#include "schedule/surfaces.hpp"
#include "schedule/zones.hpp"

namespace fenceline::detail {

struct BegunFrame {
  Recording* recording;
  TextureHandle backbuffer;
  std::uint64_t number;
};

// The frame loop: wait for frame N - F, reclaim, acquire, record, submit, present. A frame is a recording with a little
// more, so every recording is closed through here.
class Frames {
 public:
  Frames(Context& context, Timelines& timelines, Ledger& ledger, Resources& resources, Submitter& submitter,
         Recordings& recordings, Reclaimer& reclaimer, Pressure& pressure)
      : context_(context),
        timelines_(timelines),
        ledger_(ledger),
        resources_(resources),
        submitter_(submitter),
        recordings_(recordings),
        reclaimer_(reclaimer),
        pressure_(pressure) {}

  Result<> set_in_flight(const Held& held, std::uint32_t count, const Call& call);
  [[nodiscard]] std::uint32_t in_flight(const Held&) const { return in_flight_; }

  // The surface may be null.
  Result<BegunFrame> begin(Lock& lock, const std::shared_ptr<SurfaceState>& surface, const Call& call);
  [[nodiscard]] bool is_frame(const Held& held, const Recording& recording) const;

  // These close a recording, be it a frame or not.
  Result<Ticket> submit(Lock& lock, Recording& recording, const Call& call);
  void abandon(Lock& lock, Recording& recording);

  [[nodiscard]] const FrameReport& last_report(const Held&) const { return last_report_; }

 private:
  struct OpenFrame {
    const Recording* recording = nullptr;
    std::shared_ptr<SurfaceState> surface;
    TextureHandle backbuffer;
    std::uint64_t number = 0;
    ZoneClock clock;
  };

  FrameSlots& slots_of(SurfaceState* surface) {
    return surface != nullptr ? surface->pacing().slots : slots_without_surface_;
  }
  Result<TextureHandle> acquire(Lock& lock, SurfaceState& surface, const Call& call);
  std::unique_ptr<OpenFrame> take_open(const Recording& recording);
  Result<Ticket> present(Lock& lock, Recording& recording, OpenFrame& frame, Where where);
  void weigh_merging(const Held& held);
  void end(Lock& lock, std::unique_ptr<OpenFrame> frame, Where where);

  Context& context_;
  Timelines& timelines_;
  Ledger& ledger_;
  Resources& resources_;
  Submitter& submitter_;
  Recordings& recordings_;
  Reclaimer& reclaimer_;
  Pressure& pressure_;
  std::uint32_t in_flight_ = 1;
  std::uint64_t begun_ = 0;
  std::uint64_t shown_ = 0;
  FrameSlots slots_without_surface_;
  std::vector<std::unique_ptr<OpenFrame>> open_;
  Spares<OpenFrame> spares_;
  FrameReport last_report_;
  MergeTrial trial_;
  ZoneClock::Clock::time_point last_present_;
};

}  // namespace fenceline::detail
