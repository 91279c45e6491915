#pragma once

#include "record/lists.hpp"
#include "record/transient_groups.hpp"
#include "record/uses.hpp"

namespace fenceline::detail {

struct Counts {
  std::uint32_t passes = 0;
  std::uint32_t draws = 0;
  std::uint32_t unmerged_draws = 0;  // so that the short path has one thing to count
  std::uint32_t dispatches = 0;
  std::size_t copies = 0;
};

// What the three kinds of pass write to. It belongs to the thread that is recording.
struct Stream {
  explicit Stream(const RecordingServices& device) : services(device), uses(device), transients(device, failure) {}

  // For a pass of the open list.
  seam::PassLabel label_pass(std::string_view name) {
    ++counts.passes;
    return services.context.desc().time_passes ? lists.time_pass(name) : seam::PassLabel{name};
  }

  void close(const Held& held, std::optional<Ticket> ticket, Where where) {
    transient_groups.close(held, where);
    transient_buffers.close(held, where);
    transients.close(held, ticket, where);
  }

  void reset(Lock& lock) {
    counts = {};
    uses.reset();
    failure.reset();
    lists.reset();
    transients.reset(lock);
  }

  const RecordingServices& services;
  Counts counts;
  Uses uses;
  std::optional<Error> failure;  // the first one sticks: later commands do nothing, and the submit returns it
  Lists lists;
  Transients transients;
  TransientBuffers transient_buffers{services, transients};
  TransientGroups transient_groups{services, transient_buffers};
};

}  // namespace fenceline::detail
