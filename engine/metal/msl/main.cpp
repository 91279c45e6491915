// fenceline_msl INPUT.spv NAME IDENTIFIER OUTPUT: translates a shader to MSL, and writes it as a C++ fenceline::Msl.
//
// Left alone, SPIRV-Cross picks slots itself and may give two resources the same one. So each resource gets an explicit
// slot here, and the text that comes out is checked against them.
#include <spirv_cross_c.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "../src/slots.hpp"

namespace fenceline::metal {
namespace {

using std::to_string;

struct Resource {
  unsigned group = 0;
  unsigned binding = 0;
  spvc_resource_type type{};
  spvc_variable_id id = 0;
  std::string name;
};

class Translator {
 public:
  Translator(std::string name, std::span<const SpvId> words) : name_(std::move(name)) {
    spvc_context_create(&context_);
    spvc_context_set_error_callback(
        context_, [](void* self, const char* message) { static_cast<Translator*>(self)->fail(message); }, this);
    spvc_parsed_ir parsed = nullptr;
    spvc_context_parse_spirv(context_, words.data(), words.size(), &parsed);
    spvc_context_create_compiler(context_, SPVC_BACKEND_MSL, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_);

    spvc_compiler_options options = nullptr;
    spvc_compiler_create_compiler_options(compiler_, &options);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                   SPVC_MAKE_MSL_VERSION(msl_major, msl_minor, 0));
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX, buffer_sizes_slot);
    // Metal refuses an output that has fewer channels than its target.
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_PAD_FRAGMENT_OUTPUT_COMPONENTS, SPVC_TRUE);
    spvc_compiler_install_compiler_options(compiler_, options);
  }
  Translator(const Translator&) = delete;
  ~Translator() { spvc_context_destroy(context_); }

  std::string translate(const std::string& identifier) {
    const std::vector<Resource> resources = used_resources();
    std::string slots;
    for (const Resource& resource : resources) slots += place(resource);

    spvc_msl_resource_binding constants = unplaced(SPVC_MSL_PUSH_CONSTANT_DESC_SET, SPVC_MSL_PUSH_CONSTANT_BINDING);
    constants.msl_buffer = constants_slot;
    spvc_compiler_msl_add_resource_binding(compiler_, &constants);
    given_.insert({attribute("buffer", constants_slot), attribute("buffer", buffer_sizes_slot)});

    const char* compiled = nullptr;
    spvc_compiler_compile(compiler_, &compiled);
    const std::string source = compiled;
    check_slots(source);

    const auto uses = [&](unsigned slot) {
      return source.find(attribute("buffer", slot)) == std::string::npos ? "false" : "true";
    };
    return "inline constexpr std::array<::fenceline::MslSlot, " + to_string(resources.size()) + "> " + identifier +
           "_slots{{" + slots + "}};\ninline constexpr ::fenceline::Msl " + identifier + "_msl{R\"msl(" + source +
           ")msl\", " + identifier + "_slots, " + uses(constants_slot) + ", " + uses(buffer_sizes_slot) + "};\n";
  }

  [[noreturn]] void fail(const std::string& message) const {
    std::cerr << name_ << ": error: " << message << '\n';
    std::_Exit(1);
  }

 private:
  static std::string attribute(const std::string& table, unsigned slot) {
    return "[[" + table + "(" + to_string(slot) + ")]]";
  }

  // In group and binding order.
  std::vector<Resource> used_resources() {
    spvc_set active = nullptr;
    spvc_resources all = nullptr;
    spvc_compiler_get_active_interface_variables(compiler_, &active);
    spvc_compiler_create_shader_resources_for_active_variables(compiler_, &all, active);

    std::vector<Resource> resources;
    for (const auto type : {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
                            SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, SPVC_RESOURCE_TYPE_STORAGE_IMAGE}) {
      const spvc_reflected_resource* list = nullptr;
      std::size_t count = 0;
      spvc_resources_get_resource_list_for_type(all, type, &list, &count);
      for (const auto& found : std::span(list, count)) {
        resources.push_back({spvc_compiler_get_decoration(compiler_, found.id, SpvDecorationDescriptorSet),
                             spvc_compiler_get_decoration(compiler_, found.id, SpvDecorationBinding), type, found.id,
                             found.name});
      }
    }
    const auto position = [](const Resource& resource) { return std::tie(resource.group, resource.binding); };
    std::ranges::stable_sort(resources, {}, position);
    if (const auto twin = std::ranges::adjacent_find(resources, {}, position); twin != resources.end()) {
      fail("\"" + twin[0].name + "\" and \"" + twin[1].name + "\" collide at set " + to_string(twin->group) +
           ", binding " + to_string(twin->binding) + "; give each its own binding");
    }
    return resources;
  }

  // Its slots lie outside every table, so that check_slots notices if SPIRV-Cross takes one.
  [[nodiscard]] spvc_msl_resource_binding unplaced(unsigned group, unsigned binding) const {
    return {spvc_compiler_get_execution_model(compiler_), group, binding, texture_slots, texture_slots, texture_slots};
  }

  unsigned take(const std::string& table, unsigned& next, unsigned limit, const Resource& resource) {
    if (next == limit) {
      fail("\"" + resource.name + "\" is one " + table + " too many: on Metal, a stage can use " + to_string(limit));
    }
    given_.insert(attribute(table, next));
    return next++;
  }

  // Gives a resource its slots, and returns its MslSlot.
  std::string place(const Resource& resource) {
    spvc_msl_resource_binding slots = unplaced(resource.group, resource.binding);
    unsigned index = 0;
    unsigned sampler = 0;
    if (resource.type == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER || resource.type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER) {
      index = slots.msl_buffer = take("buffer", buffers_, buffer_slots, resource);
    } else {
      index = slots.msl_texture = take("texture", textures_, texture_slots, resource);
    }
    if (resource.type == SPVC_RESOURCE_TYPE_SAMPLED_IMAGE) {
      sampler = slots.msl_sampler = take("sampler", samplers_, sampler_slots, resource);
    }
    spvc_compiler_msl_add_resource_binding(compiler_, &slots);

    // A GPU capture then shows where each argument came from.
    const std::string group = to_string(resource.group);
    const std::string binding = to_string(resource.binding);
    spvc_compiler_set_name(compiler_, resource.id,
                           ("set" + group + "_binding" + binding + "_" + resource.name).c_str());
    return "{" + group + ", " + binding + ", " + to_string(index) + ", " + to_string(sampler) + "}, ";
  }

  // Every slot in the text must be one that was given out, and stand there once.
  void check_slots(const std::string& source) {
    for (const char* table : {"[[buffer(", "[[texture(", "[[sampler("}) {
      for (auto at = source.find(table); at != std::string::npos; at = source.find(table, at + 1)) {
        if (given_.erase(source.substr(at, source.find("]]", at) + 2 - at)) != 0) continue;
        const auto name = source.rfind(' ', at - 2) + 1;
        fail("on Metal, \"" + source.substr(name, at - 1 - name) +
             "\" needs a slot that the engine does not bind; image atomics and separate samplers cause this");
      }
    }
  }

  std::string name_;
  spvc_context context_ = nullptr;
  spvc_compiler compiler_ = nullptr;
  unsigned buffers_ = 0;
  unsigned textures_ = 0;
  unsigned samplers_ = 0;
  std::set<std::string> given_;
};

}  // namespace
}  // namespace fenceline::metal

int main(int count, char** arguments) {
  if (count != 5) {
    std::cerr << "usage: fenceline_msl INPUT.spv NAME IDENTIFIER OUTPUT\n";
    return 2;
  }
  std::ifstream input(arguments[1], std::ios::binary);
  if (!input) {
    std::cerr << "fenceline_msl: cannot read " << arguments[1] << '\n';
    return 1;
  }
  std::vector<SpvId> words(std::filesystem::file_size(arguments[1]) / sizeof(SpvId));
  input.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * sizeof(SpvId)));

  fenceline::metal::Translator translator(arguments[2], words);
  const std::string text = translator.translate(arguments[3]);
  if (!(std::ofstream(arguments[4]) << text << std::flush))
    translator.fail(std::string("cannot write ") + arguments[4]);
}
