// Queues, command buffers, and the thread that stands for the GPU.
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>

#include "commands.hpp"

namespace fenceline::model {
namespace {

class Gpu {
 public:
  ~Gpu() {
    change([&] { stopping_ = true; });
    thread_.join();
  }

  template <class Change>
  void change(Change apply) {
    const std::scoped_lock lock(mutex);
    apply();
    changed_.notify_all();
  }

  template <class Done>
  void wait(Done done) {
    std::unique_lock lock(mutex);
    ++waiters_;
    changed_.notify_all();
    changed_.wait(lock, done);
    --waiters_;
  }

  std::mutex mutex;
  std::deque<Ref<CommandBuffer>> pending;  // the first may be running
  std::uint64_t finished = 0;
  int holds = 0;
  bool fail_next = false;

 private:
  void work() {
    std::unique_lock lock(mutex);
    while (true) {
      changed_.wait(lock, [&] { return stopping_ || !pending.empty(); });
      if (pending.empty()) return;
      // Late, so that a program that frees or overwrites too early is caught; but not at the cost of one that waits.
      changed_.wait_for(lock, std::chrono::milliseconds(2), [&] { return waiters_ != 0; });
      changed_.wait(lock, [&] { return holds == 0; });
      Ref<CommandBuffer> commands = std::move(pending.front());
      const bool fail = std::exchange(fail_next, false);
      --commands->queue->committed;
      const auto progress = commands->progress;
      lock.unlock();
      if (!fail) execute(*commands.get());
      commands->steps.clear();
      commands->uses.clear();
      commands->retained.clear();
      commands.reset();
      lock.lock();
      *progress = fail ? MTL::CommandBufferStatusError : MTL::CommandBufferStatusCompleted;
      pending.pop_front();
      ++finished;
      changed_.notify_all();
    }
  }

  static void execute(CommandBuffer& commands) {
    Run run(*commands.queue->device.get());
    for (const auto& step : commands.preparations) step(run);
    for (const auto& step : commands.steps) step(run);
  }

  std::condition_variable changed_;
  int waiters_ = 0;
  bool stopping_ = false;
  std::thread thread_{[this] { work(); }};
};

Gpu& gpu() {
  static Gpu instance;
  return instance;
}

}  // namespace

HeldGpu::HeldGpu() {
  gpu().change([] { ++gpu().holds; });
}

HeldGpu::~HeldGpu() {
  gpu().change([] { --gpu().holds; });
}

void fail_next_command_buffer() {
  gpu().change([] { gpu().fail_next = true; });
}

bool wait_for_gpu() {
  std::optional<std::uint64_t> before;
  gpu().wait([&] {
    if (!before) before = gpu().finished;
    return gpu().finished != before || gpu().pending.empty() || gpu().holds != 0;
  });
  const std::scoped_lock lock(gpu().mutex);
  return gpu().finished != before;
}

CommandBuffer::~CommandBuffer() {
  if (!committed) gpu().change([&] { --queue->uncommitted; });
}

void CommandBuffer::require_idle(const char* call) const {
  require(!committed, call, " after the command buffer was committed");
  require(!encoding, call, " while an encoder is open");
}

Timer CommandBuffer::timer(const Ref<MTL::CounterSampleBuffer>& samples, UInteger start, UInteger end) {
  if (!samples) return {};
  auto& buffer = use<CounterSampleBuffer>(samples.get());
  require(queue->device->mac.apple_silicon, "this GPU cannot sample counters at stage boundaries");
  require(std::max(start, end) < buffer.stamps.size(), "overrun: a pass samples outside its counter buffer");
  return {&buffer, start, end};
}

Run::Run(Device& device) : device_(device) {
  if (!device.list) device.list = must(device.vulkan->create_command_list(seam::graphics_queue));
  must(list().begin(*this));
}

Run::~Run() {
  must(list().end());
  seam::CommandList* const lists[] = {&list()};
  must(device_.vulkan->submit({.lists = lists, .value = ++device_.submissions}));
  must(device_.vulkan->wait(seam::graphics_queue, device_.submissions));

  std::vector<std::chrono::nanoseconds> durations(timers_.size());
  if (!timers_.empty()) list().read_timers(durations);
  for (std::size_t i = 0; i < timers_.size(); ++i) {
    auto& stamps = timers_[i].samples->stamps;
    MTL::Timestamp cpu = 0;
    device_.sampleTimestamps(&cpu, &stamps[timers_[i].start]);
    stamps[timers_[i].end] = stamps[timers_[i].start] + static_cast<std::uint64_t>(durations[i].count()) / gpu_tick;
  }
  for (const auto& [key, group] : groups_) group->clear();
  for (const auto& step : afterwards) step();
}

seam::Scratch Run::next_block() {
  if (scratch_used_ == device_.scratch.size()) {
    device_.scratch.push_back(
        must(device_.vulkan->create_buffer({.memory = seam::Memory::dynamic, .size = block_bytes})));
  }
  return {{device_.scratch[scratch_used_++].get(), 0}, block_bytes};
}

void Run::announce(Texture& texture) {
  if (std::exchange(texture.root().announced, true)) return;
  seam::Texture* const created[] = {texture.vulkan()};
  list().copy({.created = created});
}

seam::PassLabel Run::label(const Timer& timer) {
  if (timer.samples == nullptr) return {};
  timers_.push_back(timer);
  return {.timer = static_cast<std::uint32_t>(timers_.size() - 1)};
}

void Run::track(seam::BufferAt buffer, seam::Phases phases, bool writes) {
  if (buffer.buffer != nullptr) list().note(seam::Use::of({buffer.buffer}, 0, UINT64_MAX, phases, writes));
}

seam::Invocation Run::invoke(const seam::Pipeline* pipeline, const seam::Program& program, const Inputs& inputs) {
  seam::Invocation invocation{.pipeline = pipeline, .constants = inputs.constants.data()};
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    std::vector<seam::Binding> bindings;
    std::vector<std::uint64_t> key{reinterpret_cast<std::uintptr_t>(&program), set};
    for (const seam::Declaration& declaration : program.sets[set]) {
      for (std::uint32_t element = 0; element < declaration.count; ++element) {
        const Inputs::Place place{set, declaration.binding, element};
        require((declaration.type == BindingType::sampler || inputs.resources.contains(place)) &&
                    (!declaration.with_sampler || inputs.samplers.contains({set, declaration.binding, 0})),
                "the MSL has no argument for set ", set, ", binding ", declaration.binding);
        seam::Binding& binding = bindings.emplace_back(seam::Binding{.type = declaration.type});
        if (declaration.type != BindingType::sampler) binding = inputs.resources.at(place);
        if (inputs.samplers.contains(place)) binding.sampler = inputs.samplers.at(place);
        append_identity(key, binding);
        if (binding.buffer.buffer != nullptr) track(binding.buffer, declaration.phases, declaration.written);
        if (binding.texture != nullptr)
          list().note(seam::Use::of(*binding.texture, binding.mips, declaration.phases, declaration.written));
      }
    }
    if (bindings.empty()) continue;
    auto& group = groups_[key];
    if (!group) {
      group = device_.vulkan->create_group();
      must(group->fill(*pipeline, set, bindings, &list()));
    }
    invocation.groups[set] = group.get();
  }
  return invocation;
}

}  // namespace fenceline::model

namespace MTL {

namespace model = fenceline::model;
using model::gpu;
using model::live;
using model::require;

CommandQueue* Device::newCommandQueue(UInteger max_command_buffers) {
  if (model::allocation_fails("newCommandQueue")) return nullptr;
  auto* queue = new model::CommandQueue;
  queue->device = NS::RetainPtr(&live<model::Device>(this));
  queue->capacity = max_command_buffers;
  return queue;
}

CommandBuffer* CommandQueue::commandBufferWithUnretainedReferences() {
  auto& queue = live<model::CommandQueue>(this);
  if (model::allocation_fails("making a command buffer")) return nullptr;
  gpu().wait([&] {
    require(queue.uncommitted < queue.capacity, "deadlock: all ", queue.capacity,
            " command buffers of a queue are open");
    const bool room = queue.uncommitted + queue.committed < queue.capacity;
    if (room) ++queue.uncommitted;
    return room;
  });
  auto* commands = model::autoreleased(new model::CommandBuffer);
  commands->queue = NS::RetainPtr(&queue);
  return commands;
}

void CommandBuffer::commit() {
  auto& commands = live<model::CommandBuffer>(this);
  model::require_pool("commit");
  commands.require_idle("commit");
  commands.committed = true;
  for (auto& [object, use] : commands.uses) use.commit();
  gpu().change([&] {
    --commands.queue->uncommitted;
    ++commands.queue->committed;
    *commands.progress = CommandBufferStatusCommitted;
    gpu().pending.push_back(NS::RetainPtr(&commands));
  });
}

void CommandBuffer::waitUntilCompleted() {
  const auto& commands = live<model::CommandBuffer>(this);
  require(commands.committed, "deadlock: waiting for a command buffer that has not been committed");
  gpu().wait([&] { return *commands.progress != CommandBufferStatusCommitted; });
}

CommandBufferStatus CommandBuffer::status() const {
  const std::scoped_lock lock(gpu().mutex);
  return *live<model::CommandBuffer>(this).progress;
}

NS::Error* CommandBuffer::error() const {
  return status() == CommandBufferStatusError ? model::make_error("the GPU timed out") : nullptr;
}

void CommandEncoder::setLabel(const NS::String* label) {
  model::require_alive(this);
  model::require_alive(label);
}

void CommandEncoder::endEncoding() {
  auto& encoder = dynamic_cast<model::Encoder&>(live<CommandEncoder>(this));
  require(static_cast<bool>(encoder.commands), "an encoder was ended twice");
  if (encoder.last_step) encoder.record(encoder.last_step);
  encoder.commands->encoding = false;
  encoder.commands.reset();
}

}  // namespace MTL
