#include "shim.hpp"

#include "functions.hpp"

namespace fenceline::test {
namespace {

Shim* current = nullptr;

// What VMA calls, beside the backend's own lists.
// clang-format off
#define FENCELINE_ALLOCATOR_FUNCTIONS(X) \
  X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory) X(vkCreateBuffer) X(vkDestroyBuffer) X(vkCreateImage) \
  X(vkDestroyImage) X(vkBindBufferMemory) X(vkBindImageMemory) X(vkGetPhysicalDeviceMemoryProperties) \
  X(vkGetPhysicalDeviceMemoryProperties2) X(vkGetBufferMemoryRequirements2) X(vkDeviceWaitIdle) \
  X(vkGetDeviceBufferMemoryRequirements)
// clang-format on

void count_call(std::string_view name, std::int64_t objects) {
  const std::lock_guard lock(current->mutex);
  ++current->calls[name];
  current->live_objects += objects;
}

// The object that a vkDestroy call frees is its last argument but one.
template <class... Arguments>
bool frees_an_object(std::string_view name, Arguments... arguments) {
  if constexpr (sizeof...(arguments) >= 2) {
    const auto object = std::get<sizeof...(arguments) - 2>(std::tuple(arguments...));
    if constexpr (std::is_pointer_v<decltype(object)>) {
      return object != nullptr && (name.starts_with("vkDestroy") || name == "vkFreeMemory") &&
             name != "vkDestroySurfaceKHR";
    }
  }
  return false;
}

template <int unique, class Pointer>
struct Hook;
template <int unique, class Return, class... Arguments>
struct Hook<unique, Return(VKAPI_PTR*)(Arguments...)> {
  using Pointer = Return(VKAPI_PTR*)(Arguments...);

  static VKAPI_ATTR Return VKAPI_CALL call(Arguments... arguments) {
    if (current->before_call) current->before_call(name);
    if constexpr (std::is_same_v<Return, VkResult>) {
      VkResult result = current->fault ? current->fault(name) : VK_SUCCESS;
      if (result == VK_SUCCESS) result = forward(arguments...);
      count_call(name, result == VK_SUCCESS && (name.starts_with("vkCreate") || name == "vkAllocateMemory") ? 1 : 0);
      return result;
    } else {
      count_call(name, frees_an_object(name, arguments...) ? -1 : 0);
      return forward(arguments...);
    }
  }

  static Return forward(Arguments... arguments) {
    const auto found = current->replacements.find(name);
    if (found == current->replacements.end()) return real(arguments...);
    return std::any_cast<const typename Shim::Replacement<Pointer>::Type&>(found->second)(real, arguments...);
  }

  static PFN_vkVoidFunction install(std::string_view function_name, PFN_vkVoidFunction function) {
    name = function_name;
    real = reinterpret_cast<Pointer>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(&call);
  }

  static inline std::string_view name;
  static inline Pointer real;
};

PFN_vkVoidFunction hooked(std::string_view name, PFN_vkVoidFunction real);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice device, const char* name) {
  return hooked(name, vkGetDeviceProcAddr(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance instance, const char* name) {
  return hooked(name, vkGetInstanceProcAddr(instance, name));
}

constexpr int hash(std::string_view name) {
  unsigned value = 0;
  for (const char letter : name) value = value * 131 + letter;
  return static_cast<int>(value);
}

PFN_vkVoidFunction hooked(std::string_view name, PFN_vkVoidFunction real) {
  if (real == nullptr) return nullptr;
  if (name == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(&get_device_function);
#define FENCELINE_HOOK(function) \
  if (name == #function) return Hook<hash(#function), PFN_##function>::install(#function, real);
  FENCELINE_GLOBAL_FUNCTIONS(FENCELINE_HOOK)
  FENCELINE_INSTANCE_FUNCTIONS(FENCELINE_HOOK)
  FENCELINE_DEVICE_FUNCTIONS(FENCELINE_HOOK)
  FENCELINE_ALLOCATOR_FUNCTIONS(FENCELINE_HOOK)
  return real;
}

// Keeps the driver and the layer loaded, which saves time, and which NVIDIA's driver needs after a few dozen loads.
class KeptDevice : public testing::Environment {
  void SetUp() override { device_ = vulkan::create_device({.validate = true}).value(); }
  void TearDown() override { device_.reset(); }
  std::optional<Device> device_;
};
const testing::Environment* const kept_device = testing::AddGlobalTestEnvironment(new KeptDevice);

}  // namespace

Shim::Shim() { current = this; }

Shim::~Shim() { current = nullptr; }

vulkan::Options Shim::options() { return {.loader = get_instance_function}; }

void Shim::hide_device_extension(std::string_view name) {
  FENCELINE_REPLACE(*this, vkEnumerateDeviceExtensionProperties,
                    [name](auto real, auto device, auto layer, auto* count, auto* list) {
                      const VkResult result = real(device, layer, count, list);
                      for (std::uint32_t index = 0; list != nullptr && index < *count; ++index) {
                        if (list[index].extensionName == name) list[index] = {};
                      }
                      return result;
                    });
}

std::size_t Shim::calls_to(std::string_view prefix) {
  const std::lock_guard lock(mutex);
  std::size_t total = 0;
  for (const auto& [name, count] : calls) total += name.starts_with(prefix) ? count : 0;
  return total;
}

void use_transient_sets(Frame& frame, PipelineHandle add, int count) {
  frame.compute("", [&](ComputePass& pass) {
    for (int set = 0; set < count; ++set) {
      const BufferHandle numbers = frame.transient_buffer(Usage::storage, 1U);  // so that no two groups are alike
      pass.dispatch({add, {frame.transient_group({storage(numbers), storage(numbers)})}, 0U, {0}});  // of no workgroups
    }
  });
}

Result<Surface> create_headless_window(Device& device, Extent size) {
  const auto make = [](VkInstance instance, VkSurfaceKHR* surface) {
    const auto create =
        reinterpret_cast<PFN_vkCreateHeadlessSurfaceEXT>(vkGetInstanceProcAddr(instance, "vkCreateHeadlessSurfaceEXT"));
    const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    return create != nullptr ? create(instance, &info, nullptr, surface) : VK_ERROR_EXTENSION_NOT_PRESENT;
  };
  return vulkan::create_surface(device, make, {size});
}

}  // namespace fenceline::test
