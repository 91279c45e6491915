#include <algorithm>
#include <cstring>

#include "fake_objects.hpp"
#include "render/helpers.hpp"

namespace fenceline::test {
namespace {

class FakeList final : public seam::CommandList {
 public:
  explicit FakeList(FakeGpu& gpu) : gpu_(gpu) {}

  Result<> begin(seam::ScratchSource&) override {
    commands.clear();
    recording_ = std::make_shared<int>();  // commands of the last recording that have yet to run will miss theirs
    return {};
  }
  Result<> end() override { return {}; }

  void begin_render(const seam::RenderPass& pass) override {
    target_ = &fake(pass.color[0].target.texture);
    add("a pass", {target_->life.watch()}, [] {});
  }
  void set_viewport(Rect) override {}
  void set_scissor(Rect) override {}
  void set_stencil_reference(std::uint8_t) override {}
  void end_render() override {}
  void begin_compute(const seam::PassLabel&) override {}
  void dispatch(const seam::Dispatch&) override {}
  void end_compute() override {}
  void read_timers(std::span<std::chrono::nanoseconds>) override {}

  // Does what point.vert and tagged.frag do.
  void draw(const seam::Draw& draw) override {
    const auto& group = *static_cast<const FakeGroup*>(draw.groups[0]);
    std::vector<Life::Watch> named = group.watches;
    named.insert(named.end(), {static_cast<const FakePipeline*>(draw.pipeline)->life.watch(),
                               fake(draw.vertices[0]).life.watch(), target_->life.watch()});
    Point point;
    std::memcpy(&point, draw.constants, sizeof point);
    const auto pixel = static_cast<std::uint32_t>(point.pixel);
    add("a draw", named,
        [point, vertex = bytes_at(draw.vertices[0]), tag = fake(group.bindings[0].texture).texel({}),
         target = target_->texel({pixel % 64, pixel / 64})] {
          Seen seen{0, 0, 0, point.tag};
          std::memcpy(seen.data(), vertex, 4);
          std::memcpy(&seen[1], tag, 4);
          std::memcpy(target, &seen, sizeof seen);
        });
  }

  void copy(const seam::CopyBatch& batch) override {
    for (const auto textures : {batch.created, batch.read, batch.written}) {
      for (seam::Texture* texture : textures) add("a barrier", {fake(texture).life.watch()}, [] {});
    }
    for (const seam::BufferCopy& copy : batch.buffers) {
      add("a buffer copy", {fake(copy.source).life.watch(), fake(copy.target).life.watch()},
          [to = bytes_at(copy.target), from = bytes_at(copy.source), size = copy.size] {
            std::memcpy(to, from, size);
          });
    }
    for (const seam::BufferFill& fill : batch.fills) {
      add("a fill", {fake(fill.target).life.watch()},
          [to = bytes_at(fill.target), fill] { std::memset(to, fill.value, fill.size); });
    }
    for (const seam::TexelCopy& copy : batch.to_textures) copy_texels(copy, true);
    for (const seam::TexelCopy& copy : batch.from_textures) copy_texels(copy, false);
  }

  std::vector<std::function<void()>> commands;

 private:
  template <class Run>
  void add(const char* what, std::vector<Life::Watch> named, Run run) {
    named.emplace_back(recording_);
    commands.emplace_back([&gpu = gpu_, what, named = std::move(named), run] {
      if (std::ranges::any_of(named, &Life::Watch::expired)) {
        gpu.faults.push_back(std::string(what) + " ran after something that it names was freed");
      } else if (gpu.keeps_contents) {
        run();
      }
    });
  }

  void copy_texels(const seam::TexelCopy& copy, bool to_texture) {
    add("a texel copy", {fake(copy.buffer).life.watch(), fake(copy.texture).life.watch()}, [copy, to_texture] {
      const auto& [mip, layer, offset, size] = copy.region;
      const std::uint64_t row_bytes = packed_bytes(copy.texture->shape.format, {size.width, 1});
      for (std::uint32_t row = 0; row < size.height; ++row) {
        std::byte* texels = fake(copy.texture).texel({offset.x, offset.y + row});
        std::byte* bytes = bytes_at(copy.buffer) + row * row_bytes;
        std::memcpy(to_texture ? texels : bytes, to_texture ? bytes : texels, row_bytes);
      }
    });
  }

  FakeGpu& gpu_;
  FakeTexture* target_ = nullptr;
  std::shared_ptr<int> recording_;
};

class FakeSwapchain final : public seam::Swapchain {
 public:
  FakeSwapchain(FakeGpu& gpu, Extent extent)
      : life(gpu), gpu_(gpu), image_(gpu, {.usage = Usage::target, .format = Format::bgra8_srgb, .size = extent}) {
    size = extent;
    image_count = 1;
    ++gpu.swapchains;
  }
  ~FakeSwapchain() override {
    expect(state != State::acquired, "a swapchain was freed with an image that no submission took");
  }

  Result<seam::Acquired> acquire() override {
    expect(state == State::idle, "an image was acquired while another was held");
    ++gpu_.acquires;
    const std::optional<seam::Fit> fit = next(gpu_.acquire_answers);
    if (!fit || fit == seam::Fit::out_of_date) return seam::Acquired{nullptr, fit.value_or(seam::Fit::good)};
    state = State::acquired;
    return seam::Acquired{&image_, *fit};
  }
  Result<seam::Fit> present() override {
    expect(std::exchange(state, State::idle) == State::submitted, "an image was presented without a submission");
    ++gpu_.presents;
    return next(gpu_.present_answers);
  }
  void expect(bool condition, const char* fault) {
    if (!condition) gpu_.faults.emplace_back(fault);
  }

  enum class State : std::uint8_t { idle, acquired, submitted } state = State::idle;
  Life life;

 private:
  template <class Answer>
  static Answer next(std::deque<Answer>& answers) {
    if (answers.empty()) return seam::Fit::good;
    const Answer answer = answers.front();
    answers.pop_front();
    return answer;
  }

  FakeGpu& gpu_;
  FakeTexture image_;
};

class FakeWindow final : public seam::Surface {
 public:
  explicit FakeWindow(FakeGpu& gpu) : gpu_(gpu) { format = Format::bgra8_srgb; }
  Result<std::unique_ptr<seam::Swapchain>> create_swapchain(const SurfaceDesc& desc, seam::Swapchain*) override {
    return std::make_unique<FakeSwapchain>(gpu_, desc.size);
  }

 private:
  FakeGpu& gpu_;
};

class FakeBackend final : public seam::Backend {
 public:
  FakeBackend(FakeGpu& gpu, const DeviceDesc& desc) : gpu_(gpu) {
    constexpr std::uint64_t plenty = 1ULL << 32;
    info = {"fake",
            {"fake", true},
            {16384, 2048, 2048, 65535, plenty, 65536, plenty, 1024, {1024, 1024, 64}, 32768, 16, 16},
            desc.direct_writes,
            gpu.has_transfer_queue};
  }

  [[nodiscard]] bool supports(Format, Usage, std::uint32_t) const override { return true; }
  [[nodiscard]] seam::FormatAbilities abilities(Format) const override { return {true, true, true}; }

  Result<std::unique_ptr<seam::Buffer>> create_buffer(const seam::BufferRequest& request) override {
    FENCELINE_TRY(check_budget(request.size + request.headroom));
    return std::make_unique<FakeBuffer>(gpu_, request, request.memory != seam::Memory::device || info.direct_writes);
  }
  Result<std::unique_ptr<seam::Texture>> create_texture(const seam::TextureRequest& request) override {
    FENCELINE_TRY(check_budget(packed_bytes(request.shape) + request.headroom));
    return std::make_unique<FakeTexture>(gpu_, request.shape);
  }
  std::unique_ptr<seam::Group> create_group() override { return std::make_unique<FakeGroup>(gpu_); }
  Result<std::unique_ptr<seam::Pipeline>> create_pipeline(const RenderPipelineDesc&, const seam::Program&) override {
    return std::make_unique<FakePipeline>(gpu_);
  }
  Result<std::unique_ptr<seam::Pipeline>> create_pipeline(const ComputePipelineDesc&, const seam::Program&) override {
    return std::make_unique<FakePipeline>(gpu_);
  }
  Result<std::unique_ptr<seam::CommandList>> create_command_list(seam::Queue) override {
    const std::lock_guard lock(gpu_.mutex);
    ++gpu_.lists;
    return std::make_unique<FakeList>(gpu_);
  }

  Result<> submit(const seam::Submission& submission) override {
    const std::lock_guard lock(gpu_.mutex);
    if (gpu_.failing_submits > 0) {
      --gpu_.failing_submits;
      return Error{ErrorCode::out_of_memory, "the submit was made to fail"};
    }
    if (!last_submitted_.includes(submission.after))
      gpu_.faults.emplace_back("a submission waits for one that was not made");
    FakeGpu::Submitted submitted{last_submitted_[submission.queue] = submission.value, submission.after};
    for (seam::CommandList* list : submission.lists) {
      const auto& commands = static_cast<FakeList*>(list)->commands;
      submitted.commands.insert(submitted.commands.end(), commands.begin(), commands.end());
    }
    if (auto* swapchain = static_cast<FakeSwapchain*>(submission.swapchain)) {
      using State = FakeSwapchain::State;
      swapchain->expect(std::exchange(swapchain->state, State::submitted) == State::acquired,
                        "a submission took an image that was not acquired");
      submitted.commands.emplace_back([&gpu = gpu_, watch = swapchain->life.watch()] {
        if (watch.expired()) gpu.faults.emplace_back("a swapchain was freed before its last frame ran");
      });
    }
    gpu_.submitted[submission.queue].push_back(std::move(submitted));
    return {};
  }

  Result<std::uint64_t> completed(seam::Queue queue) override {
    const std::lock_guard lock(gpu_.mutex);
    return gpu_.completed[queue];
  }

  Result<> wait(seam::Queue queue, std::uint64_t value) override {
    const std::lock_guard lock(gpu_.mutex);
    if (value > last_submitted_[queue])
      gpu_.faults.emplace_back("a wait for a value that was not submitted would never end");
    if (gpu_.completed[queue] < value) ++gpu_.waits;
    while (gpu_.completed[queue] < value && gpu_.unfinished(queue) > 0) gpu_.finish(queue, 1);
    return {};
  }

  [[nodiscard]] std::vector<HeapReport> heaps() override {
    const std::lock_guard lock(gpu_.mutex);
    return {{gpu_.live_bytes, gpu_.budget, gpu_.live_bytes, true}};
  }
  [[nodiscard]] std::string allocator_json() override { return "{}"; }

 private:
  Result<> check_budget(std::uint64_t bytes) {
    const std::lock_guard lock(gpu_.mutex);
    if (gpu_.live_bytes + bytes <= gpu_.budget) return {};
    return Error{ErrorCode::out_of_memory, "the budget is spent"};
  }

  FakeGpu& gpu_;
  seam::SyncPoint last_submitted_;
};

}  // namespace

void FakeGpu::finish(seam::Queue queue, std::size_t count) {
  const std::lock_guard lock(mutex);
  for (; count > 0 && !submitted[queue].empty(); --count) {
    const Submitted& oldest = submitted[queue].front();
    for (const seam::Queue other : seam::all_queues) {
      while (completed[other] < oldest.after[other] && unfinished(other) > 0) finish(other, 1);
    }
    for (const auto& command : oldest.commands) command();
    completed[queue] = oldest.value;
    submitted[queue].pop_front();
  }
}

Result<Device> create_fake_device(FakeGpu& gpu, const DeviceDesc& desc) {
  return seam::Access::create_device(std::make_unique<FakeBackend>(gpu, desc), desc);
}

Surface create_fake_window(FakeGpu& gpu, Device& device, Extent size) {
  return seam::Access::create_surface(device, std::make_unique<FakeWindow>(gpu), {size}, Where::current()).value();
}

}  // namespace fenceline::test
