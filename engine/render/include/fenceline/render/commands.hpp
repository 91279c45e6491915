#pragma once

#include <concepts>
#include <cstdint>
#include <fenceline/render/passes.hpp>
#include <memory>
#include <type_traits>

namespace fenceline {

namespace seam {
struct Access;
}

/// Stands for work that has been handed to the GPU. The default one is complete. Thread safety: a plain value.
struct Ticket {
  std::uint32_t queue = 0;
  std::uint64_t value = 0;
  std::uint64_t device = 0;  ///< tells devices apart
};

/// A recording: a sequence of passes. While it is open nothing that is destroyed is freed, so keep it brief.
/// Dropping it without a submit abandons it, which is safe.
/// Thread safety: one thread at a time. Any number may record side by side, each with its own.
class Commands {
 public:
  Commands(Commands&& other) noexcept;
  Commands& operator=(Commands&& other) noexcept;
  ~Commands();

  /// Records a render pass by calling `record(RenderPass&)`.
  template <std::invocable<RenderPass&> Record>
  void render(const RenderPassDesc& desc, Record&& record, Where where = Where::current()) {
    run(begin_render(desc, where), record);
  }
  /// Records a render pass that only clears or resolves.
  void render(const RenderPassDesc& desc, Where where = Where::current()) {
    render(desc, [](RenderPass&) {}, where);
  }

  /// Records a compute pass by calling `record(ComputePass&)`.
  template <std::invocable<ComputePass&> Record>
  void compute(std::string_view name, Record&& record, Where where = Where::current()) {
    run(begin_compute(name, where), record);
  }

  /// Records a copy pass by calling `record(CopyPass&)`.
  template <std::invocable<CopyPass&> Record>
  void copy(Record&& record, Where where = Where::current()) {
    run(begin_copy(where), record);
  }

  /// Makes a buffer that holds `data`, which may be empty, and is destroyed when this recording closes. It works inside
  /// a pass too, and is cheapest there; other threads may then submit their uses of it once that pass has ended.
  [[nodiscard]] BufferHandle transient_buffer(Usage usage, const Bytes& data, Where where = Where::current());
  /// Makes a group that is destroyed when this recording closes. It works inside a pass too.
  [[nodiscard]] GroupHandle transient_group(const List<Binding>& bindings, Where where = Where::current());

  /// Puts another recording's passes after those recorded so far, and submits them with this one.
  void append(Commands other, Where where = Where::current());

  /// Closes the recording and sends it to the GPU. Fails, and runs none of it, if any of it failed.
  Result<Ticket> submit(Where where = Where::current());

 protected:
  Commands(std::shared_ptr<detail::Core> core, detail::Recording* recording);

 private:
  friend class Device;
  friend struct seam::Access;

  template <class Pass, class Record>
  void run(Pass* pass, Record& record) {
    if (pass == nullptr) return;
    enter_pass();
    // Ends the pass even if `record` throws.
    const auto end = [](detail::Recording* recording) { end_pass(*recording); };
    const std::unique_ptr<detail::Recording, decltype(end)> guard(recording_, end);
    record(*pass);
  }

  RenderPass* begin_render(const RenderPassDesc& desc, Where where);
  ComputePass* begin_compute(std::string_view name, Where where);
  CopyPass* begin_copy(Where where);
  void enter_pass();
  static void end_pass(detail::Recording& recording);

  std::shared_ptr<detail::Core> core_;
  detail::Recording* recording_;          // null once it has been submitted or moved from
  detail::Recording* in_pass_ = nullptr;  // the same, while a pass keeps the device from going
};

}  // namespace fenceline
