#include "instance.hpp"

#include <algorithm>

namespace fenceline::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

VKAPI_ATTR VkBool32 VKAPI_CALL on_validation(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                             const VkDebugUtilsMessengerCallbackDataEXT* data, void* desc) {
  const std::string line =
      std::string(data->pMessageIdName != nullptr ? data->pMessageIdName : "") + ": " + data->pMessage;
  seam::report(*static_cast<const DeviceDesc*>(desc), {MessageKind::validation, line});
  return VK_FALSE;
}

Result<> check_validation_is_installed(const Context& context) {
  const auto layers = enumerate<VkLayerProperties>("list its layers", context.vkEnumerateInstanceLayerProperties);
  FENCELINE_TRY(layers);
  if (std::ranges::any_of(*layers,
                          [](const auto& layer) { return std::string_view(layer.layerName) == validation_layer; }))
    return {};
  return Error{ErrorCode::unavailable,
               "Vulkan's validation layer is not installed; install it, or point VK_ADD_LAYER_PATH at it"};
}

}  // namespace

bool contains(const Extensions& extensions, std::string_view name) {
  return std::ranges::find(extensions, name) != extensions.end();
}

Extensions offered_of(std::span<const VkExtensionProperties> offered, const List<std::string_view>& wanted) {
  Extensions found;
  for (const std::string_view name : wanted) {
    if (std::ranges::any_of(offered, [&](const auto& offer) { return offer.extensionName == name; }))
      found.emplace_back(name);
  }
  return found;
}

std::vector<const char*> c_strings(const Extensions& extensions) {
  std::vector<const char*> pointers(extensions.size());
  std::ranges::transform(extensions, pointers.begin(), &std::string::c_str);
  return pointers;
}

Result<Extensions> create_instance(Context& context) {
  const bool validate = context.desc.validate;
  context.load_global();
  if (validate) FENCELINE_TRY(check_validation_is_installed(context));
  const auto offered =
      enumerate<VkExtensionProperties>("list its extensions", context.vkEnumerateInstanceExtensionProperties, nullptr);
  FENCELINE_TRY(offered);
  // Every window system that is there, so that a window can come later and from any library.
  Extensions extensions = offered_of(
      *offered, {VK_KHR_SURFACE_EXTENSION_NAME, "VK_KHR_xcb_surface", "VK_KHR_xlib_surface", "VK_KHR_wayland_surface",
                 "VK_KHR_win32_surface", "VK_KHR_android_surface", "VK_EXT_metal_surface",
                 VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME, VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME,
                 VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME});
  if (validate)
    extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME});

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = on_validation,
      .pUserData = &context.desc};
  const VkBool32 on = VK_TRUE;
  const std::array<VkLayerSettingEXT, 2> settings{
      {{validation_layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
       {validation_layer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on}}};
  const VkLayerSettingsCreateInfoEXT layer_settings{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, &messenger,
                                                    settings.size(), settings.data()};

  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Fenceline", .apiVersion = VK_API_VERSION_1_3};
  const std::vector<const char*> names = c_strings(extensions);
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pNext = validate ? &layer_settings : nullptr,
                            .pApplicationInfo = &application,
                            .enabledLayerCount = validate ? 1U : 0U,
                            .ppEnabledLayerNames = &validation_layer,
                            .enabledExtensionCount = static_cast<std::uint32_t>(names.size()),
                            .ppEnabledExtensionNames = names.data()};
  if (contains(extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  VkInstance instance{};
  const VkResult result = context.vkCreateInstance(&info, nullptr, &instance);
  if (validate && result == VK_ERROR_EXTENSION_NOT_PRESENT) {
    return Error{ErrorCode::unavailable,
                 "Vulkan's validation layer is too old to have VK_EXT_layer_settings; update it"};
  }
  FENCELINE_TRY(check(result, "start"));
  context.instance = instance;
  context.load(context.instance);
  if (validate) {
    FENCELINE_TRY(create(context.messenger, "start validation", context.vkCreateDebugUtilsMessengerEXT,
                         context.instance, &messenger, nullptr));
  }
  return extensions;
}

}  // namespace fenceline::vulkan
