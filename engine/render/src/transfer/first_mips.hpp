#pragma once

#include <unordered_map>

#include "transfer/upload_sets.hpp"

namespace fenceline::detail {

// Generates a new texture's smaller mips from mip 0. Only the graphics queue can, so the mips of a background texture
// wait here, and join the first graphics submission that can have its data.
class FirstMips {
 public:
  FirstMips(Timelines& timelines, Resources& resources, UploadSets& sets)
      : timelines_(timelines), resources_(resources), sets_(sets) {}

  // `data` is the ticket of the first mip. The loan is empty for a texture that halves evenly.
  void add(const Held& held, TextureHandle texture, Ticket data, MipLoan loan);

  // These put mips that wait into the graphics queue's pending set.

  // Call before a graphics submission that waits for `after`.
  void schedule_for(const Held& held, const SyncPoint& after) {
    if (!std::ranges::all_of(waiting_, &Fifo<Waiting>::empty)) schedule_reached(held, after);
  }
  // Call before a handle is destroyed: an open recording may still sample the mips.
  void schedule(const Held& held, TextureHandle texture);
  // At shutdown, so that their loans go with the pending set.
  void schedule_all(const Held& held);

 private:
  struct Waiting {
    TextureHandle texture;
    std::uint64_t value;
  };

  void schedule_reached(const Held& held, SyncPoint after);
  void generate(const Held& held, TextureHandle texture);

  Timelines& timelines_;
  Resources& resources_;
  UploadSets& sets_;
  ForEachQueue<Fifo<Waiting>> waiting_;
  std::unordered_map<std::uint64_t, MipLoan> loans_;  // by handle, for textures with odd sides
};

}  // namespace fenceline::detail
