#include "app/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "app/diagnostics.hpp"
#include "support/failure.hpp"
#include "support/text.hpp"

namespace viewer {

namespace {

/// All of `text` as a number, which has no sign.
std::optional<std::uint64_t> whole_number(std::string_view text, int base = 10) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return value;
}

/// Adds an option whose `parse` returns whether the text was what `expected` describes.
void add(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
         const std::string& expected, const std::function<bool(const std::string&)>& parse) {
  const auto take = [=](const std::string& text) {
    if (!parse(text)) throw CLI::ValidationError(name + " must be " + expected + ", not \"" + text + '"');
  };
  app.add_option_function<std::string>(name, take, help)->type_name(value);
}

void add_count(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
               std::uint64_t least, std::uint64_t most, const std::function<void(std::uint64_t)>& store) {
  add(app, name, value, help, join("a whole number from ", least, " to ", most), [=](const std::string& text) {
    const std::optional<std::uint64_t> count = whole_number(text);
    if (count) store(*count);
    return count && *count >= least && *count <= most;
  });
}

void add_choice(CLI::App& app, const std::string& name, const std::string& help,
                const std::vector<std::string>& choices, const std::function<void(std::size_t)>& store) {
  std::string list;
  for (const std::string& choice : choices) list += (list.empty() ? "" : "|") + choice;
  add(app, name, list, help, "one of " + list, [=](const std::string& text) {
    const std::size_t index = std::ranges::find(choices, text) - choices.begin();
    if (index < choices.size()) store(index);
    return index < choices.size();
  });
}

void add_path(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
              std::filesystem::path& path) {
  add(app, name, value, help, "a file's name", [&path](const std::string& text) {
    path = path_from_utf8(text);
    return !text.empty();
  });
}

bool parse_size(std::string_view text, Options& options) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return false;
  const std::uint64_t width = whole_number(text.substr(0, cross)).value_or(0);
  const std::uint64_t height = whole_number(text.substr(cross + 1)).value_or(0);
  options.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  return std::min(width, height) >= 1 && std::max(width, height) <= 16384;
}

bool parse_camera(const std::string& text, Options& options) {
  std::istringstream numbers(text);
  std::array<glm::vec3, 2> points{};
  for (int index = 0; index < 6; ++index) {
    char comma = ',';
    if (index > 0) numbers >> comma;
    if (comma != ',' || !(numbers >> points[index / 3][index % 3])) return false;
  }
  options.camera = points;
  return numbers.eof() && points[0] != points[1];
}

void describe_device(CLI::App& app, Options& options) {
  add_choice(app, "--backend", "Where to render", {"vulkan", "metal"},
             [&](std::size_t index) { options.backend = index == 0 ? "vulkan" : "metal"; });
  app.add_option("--device", options.device, "Part of a device's name; left out, a GPU before software")
      ->type_name("NAME");
  app.add_flag("--list-devices", options.list_devices, "List the devices, best first");
  app.add_flag("--validate", options.validate, "Turn on validation; any message makes the exit status 1");
  add_count(app, "--memory-limit", "MIB", "Allocate no more device memory than this", 1, 1 << 24,
            [&](std::uint64_t mebibytes) { options.memory_limit = mebibytes << 20; });
}

void describe_frames(CLI::App& app, Options& options) {
  app.add_flag("--headless", options.headless, "Open no window");
  add(app, "--size", "WxH", "Size in pixels (1280x720)", "WIDTHxHEIGHT with each from 1 to 16384",
      [&](const std::string& text) { return parse_size(text, options); });
  add_count(app, "--frames", "N", "Stop N frames after the scene has loaded", 1, UINT32_MAX,
            [&](std::uint64_t count) { options.frames = count; });
  add_count(app, "--frames-in-flight", "F", "1 to 4 (2)", 1, fenceline::max_frames_in_flight,
            [&](std::uint64_t count) { options.controls.frames_in_flight = count; });
  add_choice(app, "--present-mode", "When a frame is shown (fifo)",
             {present_mode_names.begin(), present_mode_names.end()},
             [&](std::size_t index) { options.controls.present_mode = static_cast<fenceline::PresentMode>(index); });
  add_count(app, "--churn", "N", "Every frame, replace N meshes and textures that are in use", 0, 1000,
            [&](std::uint64_t count) { options.controls.churn = count; });
}

void describe_picture(CLI::App& app, Options& options) {
  add_choice(app, "--shading", "unlit is base colour alone (blinn-phong)", {"blinn-phong", "unlit"},
             [&](std::size_t index) { options.shading = static_cast<Shading>(index); });
  add_choice(app, "--msaa", "Samples in a pixel (4; for a model on a software device, 1)", {"1", "2", "4", "8", "16"},
             [&](std::size_t index) { options.samples = 1U << index; });
  add(app, "--background", "RRGGBB", "A plain colour in place of the sky", "six hexadecimal digits",
      [&](std::string_view text) {
        if (text.starts_with('#')) text.remove_prefix(1);
        options.background = whole_number(text, 16);
        return options.background && text.size() == 6;
      });
  app.add_flag_callback("--no-hud", [&] { options.hud = false; }, "Start with the HUD hidden");
  add(app, "--camera", "EX,EY,EZ,TX,TY,TZ", "Eye and target in the file's units, +Y up",
      "six numbers with commas between them, for an eye and a target that differ",
      [&](const std::string& text) { return parse_camera(text, options); });
  add(app, "--fov", "DEGREES", "Vertical field of view (35)", "a number from 1 to 179", [&](const std::string& text) {
    return CLI::detail::lexical_cast(text, options.fov) && options.fov >= 1 && options.fov <= 179;
  });
}

}  // namespace

std::variant<Options, int> parse_command_line(int argc, char** argv) {
  Options options;
  CLI::App app("Shows a glTF model, or the built-in scene.", "engine_viewer");
  app.option_defaults()->take_last();
  app.allow_extras();  // to name the first one below, in the words of the other mistakes
  app.set_version_flag("--version", FENCELINE_VERSION);
  add_path(app, "MODEL", "FILE", "A .gltf or .glb file", options.model);
  describe_device(app, options);
  describe_frames(app, options);
  describe_picture(app, options);
  add_path(app, "--screenshot", "FILE.png", "Write the last frame", options.screenshot);
  add_path(app, "--stats", "FILE.json", "Write figures", options.stats);
  add_path(app, "--memory-dump", "FILE.json", "Write budgets, and an account of all memory", options.memory_dump);
  try {
    app.parse(argc, app.ensure_utf8(argv));
    for (const std::string& extra : app.remaining()) {
      if (extra == "--") continue;
      throw CLI::ValidationError(extra.starts_with('-')
                                     ? "there is no option " + extra
                                     : '"' + extra + "\" is a second model, and only one can be shown");
    }
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& mistake) {
    report(printable(mistake.what()) + "; see --help");
    return 2;
  }
  return options;
}

}  // namespace viewer
