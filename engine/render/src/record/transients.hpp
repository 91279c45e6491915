#pragma once

#include "record/services.hpp"

namespace fenceline::detail {

// All that a recording makes for itself: scratch memory, transient buffers and groups, and the buffers of read-backs.
// The frame reserve hears of every byte.
class Transients final : public seam::ScratchSource {
 public:
  // A lack of scratch memory is put in `failure`, since the list that asks has no way to return it.
  Transients(const RecordingServices& services, std::optional<Error>& failure)
      : services_(services), failure_(failure) {}

  static constexpr std::string_view name = "transient";

  // These make resources of their own. TransientBuffers and TransientGroups spare most transient ones that.
  Result<BufferHandle> add_buffer(Lock& lock, Usage usage, std::uint64_t size, const Call& call);
  Result<GroupHandle> add_group(Lock& lock, std::span<const Binding> bindings, seam::CommandList& list,
                                const Call& call);
  // The buffer outlives the recording, so the caller gives it an owner.
  Result<BufferHandle> add_readback(Lock& lock, std::uint64_t size, const Call& call);
  // Copies data to scratch memory.
  Result<seam::BufferAt> stage(Lock& lock, Bytes data);
  Result<MipFilter> mip_filter(Lock& lock, const Call& call);
  // What a draw would have taken had it been merged. The reserve counts that too, so the order of draws fails no frame.
  void note_spared(std::uint64_t bytes) { state_.spared_bytes += bytes; }

  // A long recording gets longer blocks, and so takes the lock less often.
  [[nodiscard]] std::uint64_t block_size_after(std::uint64_t bytes) const;
  seam::Scratch next_block() override;
  void give_back(std::uint64_t bytes) override;

  // As the recording closes: with the ticket of its submission, or with none.
  void close(const Held& held, std::optional<Ticket> ticket, Where where);
  // Once the GPU has finished with it.
  void reset(Lock& lock);
  [[nodiscard]] std::size_t count() const { return state_.buffers.size() + state_.groups.size(); }

 private:
  // All that `reset` forgets.
  struct State {
    std::vector<BufferHandle> buffers;
    std::vector<GroupHandle> groups;
    std::vector<BufferHandle> readbacks;
    MipLoan mip_loan;
    std::vector<Storage> scratch;
    seam::Scratch last_block;
    seam::Scratch unused_scratch;  // the end of that block, once its list has ended
    std::uint64_t bytes_in_blocks = 0;
    std::uint64_t asked_bytes = 0;
    std::uint64_t spared_bytes = 0;
  };

  template <class Allocate>
  auto with_reserve(Lock& lock, std::uint64_t size, Allocate allocate);
  Result<BufferHandle> add_buffer(Lock& lock, PoolId pool, const BufferDesc& desc, const Origin& origin);
  Result<Storage> allocate_scratch(Lock& lock, std::uint64_t size);

  const RecordingServices& services_;
  std::optional<Error>& failure_;
  State state_;
};

}  // namespace fenceline::detail
