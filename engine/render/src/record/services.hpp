#pragma once

#include "transfer/direct_writes.hpp"
#include "transfer/mip_lender.hpp"

namespace fenceline::detail {

// The parts of a device that its recordings use.
struct RecordingServices {
  Context& context;
  Relief& relief;
  Allocator& allocator;
  Resources& resources;
  Buffers& buffers;
  GroupBuilder& groups;
  DirectWrites& direct_writes;
  MipLender& mips;
};

}  // namespace fenceline::detail
