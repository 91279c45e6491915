#pragma once

#include <fenceline/seam/command_list.hpp>
#include <fenceline/seam/hash.hpp>

namespace fenceline::vulkan {

using seam::Phases;

// What a barrier has to order. With no earlier phases, none is needed.
struct Wait {
  Phases earlier = 0;
  Phases later = 0;
};

// Works out which barriers the passes and dispatches of a list need: one where a command touches what an earlier one
// wrote, or writes what an earlier one touched. Where it cannot keep ranges apart, it errs towards a barrier.
class Hazards {
 public:
  // After a barrier that has waited for everything.
  void forget();
  [[nodiscard]] bool is_empty() const { return !has_history_; }
  // Then it is time for such a barrier.
  [[nodiscard]] bool is_full() const { return resources_.size() >= 1024; }

  // These describe the next command, which is a dispatch or a whole render pass.
  void note(const seam::Use& use);
  void note_anything(Phases phases, bool writes) { next_anything_[writes] |= phases; }

  // What that, in all its phases, has to wait for; the second, whatever else it may go on to use. The caller records
  // the barrier.
  [[nodiscard]] Wait wait_for_noted(Phases later);
  [[nodiscard]] Wait wait_for_all(Phases later);
  // The phases in which earlier commands have touched something, waited for or not.
  [[nodiscard]] Phases phases_of(const seam::Use& use);

  // The command has been recorded, and joins the earlier ones.
  void finish_command();

 private:
  using Epoch = std::uint32_t;  // counts barriers, from 1
  using Epochs = std::array<Epoch, seam::phase::count>;

  struct Range {
    std::uint64_t begin;
    std::uint64_t end;
    Epoch epoch;
    Phases phases;
    bool writes;

    void include(const Range& other);
  };
  struct Resource {
    Resource() {}  // NOLINT(modernize-use-equals-default): that would clear the ranges

    std::uint32_t count = 0;
    std::array<Range, 8> ranges;  // the oldest first

    void add(const Range& range);
  };
  struct Noted {
    seam::Use use;
    std::uint32_t resource;
  };

  std::uint32_t resource_of(const seam::Use& use);
  void add_wait(Wait& wait, Phases earlier, Epoch epoch, Phases later) const;
  void add_wait(Wait& wait, const Epochs& earlier, Phases later) const;
  Wait record(Wait wait);

  bool has_history_ = false;
  bool has_unknown_ = false;
  Epoch epoch_ = 1;
  std::array<Epochs, seam::phase::count> waited_{};  // by earlier phase and later one: up to which epoch

  // By whether they wrote, the last epochs of all uses, and of those whose resources are not known.
  std::array<Epochs, 2> anywhere_{};
  std::array<Epochs, 2> unknown_{};
  seam::HashIndex index_;
  std::vector<Resource> resources_;

  std::vector<Noted> next_;
  std::array<Phases, 2> next_anything_{};
};

}  // namespace fenceline::vulkan
