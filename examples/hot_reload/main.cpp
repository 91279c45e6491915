// hot_reload [FILE.frag] draws with a fragment shader, and swaps it in each time that its file is saved. Frames in
// flight go on with the old one, which also stays if the new one is broken. With --headless, it edits a file by itself.
#include <cstdio>
#include <fenceline/vulkan.hpp>
#include <filesystem>
#include <fstream>
#include <random>
#include <screen.vert.hpp>
#include <shaderc/shaderc.hpp>
#include <sstream>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

using namespace fenceline;

namespace {

class LiveShader {
 public:
  LiveShader(Device& device, Format target, std::filesystem::path path)
      : device_(device), target_(target), path_(std::move(path)) {}

  void draw(Frame& frame, float seconds) {
    reload_if_changed();
    frame.render({.color = {{frame.backbuffer(), Color{}}}}, [&](RenderPass& pass) {
      if (pipeline_) pass.draw({.pipeline = pipeline_, .constants = seconds, .count = 3});
    });
  }

 private:
  void reload_if_changed() {
    const std::string source = (std::ostringstream() << std::ifstream(path_).rdbuf()).str();
    if (std::exchange(source_, source) == source) return;
    auto pipeline = build(source);
    std::printf("%s\n", pipeline ? "Loaded." : ("Not loaded: " + pipeline.error().message).c_str());
    if (pipeline) pipeline_ = std::move(*pipeline);  // the old one is still in flight, and that is fine
  }

  Result<Pipeline> build(const std::string& source) {
    const std::string name = path_.string();
    if (source.empty()) return Error{ErrorCode::unavailable, name + " is empty, or cannot be read"};
    const auto compiled = compiler_.CompileGlslToSpv(source, shaderc_fragment_shader, name.c_str());
    if (compiled.GetCompilationStatus() != shaderc_compilation_status_success)
      return Error{ErrorCode::misuse, compiled.GetErrorMessage()};
    auto pipeline = device_.create_pipeline({.vertex = shaders::screen_vert,
                                             .fragment = {.name = name, .spirv = {compiled.cbegin(), compiled.cend()}},
                                             .color = {{target_}}});
    if (pipeline) FENCELINE_TRY(try_out(*pipeline));
    return pipeline;
  }

  // A shader may also ask for groups or constants that the draw does not give. An empty draw is checked like any other.
  Result<> try_out(PipelineHandle pipeline) {
    const auto canvas = device_.create_texture({.usage = Usage::target, .format = target_, .size = {1, 1}});
    FENCELINE_TRY(canvas);
    auto commands = device_.begin_commands();
    FENCELINE_TRY(commands);
    commands->render({.color = {{*canvas}}},
                     [&](RenderPass& pass) { pass.draw({.pipeline = pipeline, .constants = 0.0F, .count = 0}); });
    FENCELINE_TRY(commands->submit());
    return {};
  }

  Device& device_;
  Format target_;
  std::filesystem::path path_;
  shaderc::Compiler compiler_;
  std::optional<std::string> source_;
  Pipeline pipeline_;
};

int run_in_window(Device& device, const char* path) {
  glfwInit();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  GLFWwindow* window = glfwCreateWindow(640, 640, path, nullptr, nullptr);
  if (window == nullptr) abort_with({ErrorCode::unavailable, "there is no display; try --headless"});
  {
    const auto attach = [&](VkInstance instance, VkSurfaceKHR* made) {
      return glfwCreateWindowSurface(instance, window, nullptr, made);
    };
    Surface surface = vulkan::create_surface(device, attach, {}).value();
    LiveShader shader(device, surface.format(), path);
    for (; glfwWindowShouldClose(window) == GLFW_FALSE; glfwPollEvents()) {
      int width = 0;
      int height = 0;
      glfwGetFramebufferSize(window, &width, &height);
      surface.resize({static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)});
      Frame frame = device.begin_frame(surface).value();
      if (frame.skipped()) continue;
      shader.draw(frame, static_cast<float>(glfwGetTime()));
      frame.present().value();
    }
  }
  glfwTerminate();
  return 0;
}

// Saves one edit before each frame, and waits for no frame until the last has been sent.
int run_headless(Device& device) {
  constexpr std::uint32_t red = 0xff0000ff;
  constexpr std::uint32_t green = 0xff00ff00;
  constexpr std::pair<const char*, std::uint32_t> edits[] = {
      {"void main() { color = vec4(1, 0, 0, 1); }", red},
      {"void main() { color = vec4(0, 0, 1, 1) }", red},
      {"layout(location = 7) in vec4 missing; void main() { color = missing; }", red},
      {"layout(binding = 0) uniform Missing { vec4 tint; }; void main() { color = tint; }", red},
      {"layout(push_constant) uniform Time { float seconds; }; void main() { color = vec4(0, seconds, 0, 1); }",
       green}};

  const auto path =
      std::filesystem::temp_directory_path() / ("hot_reload_" + std::to_string(std::random_device()()) + ".frag");
  Surface surface = device.create_surface({.size = {64, 64}}).value();
  LiveShader shader(device, surface.format(), path);
  std::vector<Readback> pictures;
  for (const auto& [code, _] : edits) {
    std::ofstream(path) << "#version 450\nlayout(location = 0) out vec4 color;\n" << code;
    Frame frame = device.begin_frame(surface).value();
    shader.draw(frame, 1);
    frame.copy([&](CopyPass& pass) { pictures.push_back(pass.read(frame.backbuffer())); });
    frame.present().value();
  }
  std::filesystem::remove(path);

  int wrong = 0;
  for (std::size_t edit = 0; edit < pictures.size(); ++edit)
    wrong += pictures[edit].wait_as<std::uint32_t>().value()[0] != edits[edit].second ? 1 : 0;
  std::printf("%d frames had the wrong colour.\n", wrong);
  return wrong;
}

}  // namespace

int main(int count, char** arguments) {
  const auto on_message = [](const Message& message) {
    if (message.kind != MessageKind::misuse) std::fprintf(stderr, "fenceline: %s\n", std::string(message.text).c_str());
  };  // a misuse also comes back as an error, which is printed there
  Device device = vulkan::create_device({.on_message = on_message}).value();
  if (count > 1 && std::string_view(arguments[1]) == "--headless") return run_headless(device);
  return run_in_window(device, count > 1 ? arguments[1] : SHADER_FILE);
}
