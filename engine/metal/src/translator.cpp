#include "translator.hpp"

#include <spirv_cross_c.h>
#include <algorithm>
#include <cctype>
#include <set>

#include "slots.hpp"

namespace fenceline::metal {
namespace {

using namespace seam::spirv;
using seam::text;

std::string attribute(std::string_view table, std::uint32_t slot) { return text("[[", table, "(", slot, ")]]"); }

// Left alone, SPIRV-Cross picks slots itself and may give two resources the same one. So each resource gets an explicit
// slot here, and the text that comes out is checked against them.
class Translator {
 public:
  explicit Translator(const seam::Stage& stage) : stage_(stage) { spvc_context_create(&context_); }
  Translator(const Translator&) = delete;
  ~Translator() { spvc_context_destroy(context_); }

  Result<Msl> translate(std::span<const seam::Port> sources) {
    FENCELINE_TRY(open());
    FENCELINE_TRY(place_all());
    FENCELINE_TRY(widen_inputs(sources));
    const char* compiled = nullptr;
    FENCELINE_TRY(check(spvc_compiler_compile(compiler_, &compiled)));
    msl_.source = compiled;
    FENCELINE_TRY(check_slots());
    msl_.constants = msl_.source.find(attribute("buffer", constants_slot)) != std::string::npos;
    msl_.buffer_sizes = msl_.source.find(attribute("buffer", buffer_sizes_slot)) != std::string::npos;
    return std::move(msl_);
  }

 private:
  struct Table {
    std::string_view name;
    std::uint32_t size;
    std::uint32_t used = 0;
  };

  template <class... Parts>
  [[nodiscard]] Error fault(const Parts&... parts) const {
    return stage_.fault(ErrorCode::unavailable, "cannot run on Metal: ", parts...);
  }
  Result<> check(spvc_result result) const {
    return result == SPVC_SUCCESS ? Result<>() : fault(spvc_context_get_last_error_string(context_));
  }
  [[nodiscard]] SpvExecutionModel model() const { return static_cast<SpvExecutionModel>(stage_.module.stage()); }

  Result<> open() {
    const Words words = stage_.module.words(true);  // SPIRV-Cross aborts on some expressions for an array's length
    spvc_parsed_ir parsed = nullptr;
    FENCELINE_TRY(check(spvc_context_parse_spirv(context_, words.data(), words.size(), &parsed)));
    FENCELINE_TRY(check(spvc_context_create_compiler(context_, SPVC_BACKEND_MSL, parsed,
                                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_)));
    FENCELINE_TRY(check(spvc_compiler_rename_entry_point(
        compiler_, std::string(stage_.module.entry().string(2)).c_str(), "main", model())));

    spvc_compiler_options options = nullptr;
    FENCELINE_TRY(check(spvc_compiler_create_compiler_options(compiler_, &options)));
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                   SPVC_MAKE_MSL_VERSION(msl_major, msl_minor, 0));
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX, buffer_sizes_slot);
    // Metal refuses an output that has fewer channels than its target.
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_PAD_FRAGMENT_OUTPUT_COMPONENTS, SPVC_TRUE);
    return check(spvc_compiler_install_compiler_options(compiler_, options));
  }

  Result<> place_all() {
    std::multimap<std::pair<std::uint32_t, std::uint32_t>, const seam::Variable*> in_order;
    for (const seam::Variable& variable : stage_.variables) {
      if (variable.set) in_order.emplace(std::pair(*variable.set, variable.binding), &variable);
      if (stage_.module.decoration(variable.id, Decoration::BuiltIn) == static_cast<Word>(BuiltIn::DrawIndex))
        return fault(
            "there is no gl_DrawID; give each draw its number as its first_instance, and read gl_BaseInstance");
      if (variable.storage == StorageClass::PushConstant) spvc_compiler_set_name(compiler_, variable.id, "constants");
    }
    const seam::Variable* last = nullptr;
    for (const auto& [_, variable] : in_order) {
      const bool shares = last != nullptr && last->set == variable->set && last->binding == variable->binding;
      if (!shares) msl_.slots.push_back({*variable->set, variable->binding});
      FENCELINE_TRY(place(*variable, shares ? last : nullptr, msl_.slots.back()));
      last = variable;
    }

    // A slot outside every table lets check_slots notice if SPIRV-Cross takes one that it was not given.
    const auto give = [&](std::uint32_t set, std::uint32_t binding, MslSlots::Range resources,
                          MslSlots::Range samplers) {
      const auto first = [](MslSlots::Range range) { return range.count > 0 ? range.first : texture_slots; };
      const spvc_msl_resource_binding slots{model(), set, binding, first(resources), first(resources), first(samplers)};
      spvc_compiler_msl_add_resource_binding(compiler_, &slots);
    };
    for (const MslSlots& slots : msl_.slots) give(slots.set, slots.binding, slots.resources, slots.samplers);
    give(SPVC_MSL_PUSH_CONSTANT_DESC_SET, SPVC_MSL_PUSH_CONSTANT_BINDING, {constants_slot, 1}, {});
    given_.insert({attribute("buffer", constants_slot), attribute("buffer", buffer_sizes_slot)});
    return {};
  }

  Result<> place(const seam::Variable& variable, const seam::Variable* twin, MslSlots& slots) {
    const Module& module = stage_.module;
    Instruction type = module.definition(variable.type);
    const bool is_array = type.op == Op::OpTypeArray;
    const std::uint64_t count = is_array ? module.constant(type[2]).value_or(1) : 1;
    if (is_array) type = module.definition(type[1]);

    const auto take = [&](Table& table, MslSlots::Range& range) -> Result<> {
      if (twin != nullptr && range.count > 0) {
        return fault("\"", twin->name, "\" and \"", variable.name, "\" collide at set ", slots.set, ", binding ",
                     slots.binding, "; give each its own binding");
      }
      if (count > table.size - table.used)
        return fault("\"", variable.name, "\" is one ", table.name, " too many: on Metal, a stage can use ",
                     table.size);
      range = {table.used, static_cast<std::uint32_t>(count)};
      for (std::uint32_t element = 0; element < count; ++element) given_.insert(attribute(table.name, table.used++));
      return {};
    };
    if (type.op != Op::OpTypeSampler)
      FENCELINE_TRY(take(type.op == Op::OpTypeStruct ? buffers_ : textures_, slots.resources));
    if (type.op == Op::OpTypeSampler || type.op == Op::OpTypeSampledImage)
      FENCELINE_TRY(take(samplers_, slots.samplers));

    // A GPU capture then shows where each argument came from.
    std::string name = text("set", slots.set, "_binding", slots.binding, "_");
    std::ranges::copy_if(variable.name, std::back_inserter(name),
                         [](unsigned char letter) { return std::isalnum(letter) != 0; });
    spvc_compiler_set_name(compiler_, variable.id, name.c_str());
    return {};
  }

  Result<> widen_inputs(std::span<const seam::Port> sources) {
    for (const seam::Port& input : stage_.inputs) {
      const auto source = std::ranges::find_if(sources, [&](const seam::Port& output) {
        return output.location == input.location && output.component == input.component;
      });
      if (sources.empty() || (source != sources.end() && source->components == input.components)) continue;
      if (source == sources.end() || source->components < input.components || input.component != 0) {
        return fault("\"", input.name, "\" takes other components of location ", input.location,
                     " than any one output of the vertex shader; declare both sides alike");
      }
      spvc_msl_shader_interface_var_2 wider;
      spvc_msl_shader_interface_var_init_2(&wider);
      wider.location = input.location;
      wider.vecsize = source->components;
      FENCELINE_TRY(check(spvc_compiler_msl_add_shader_input_2(compiler_, &wider)));
    }
    return {};
  }

  // Every slot in the text must be one that was given out, and stand there once.
  Result<> check_slots() {
    const std::string& source = msl_.source;
    for (const char* table : {"[[buffer(", "[[texture(", "[[sampler("}) {
      for (auto at = source.find(table); at != std::string::npos; at = source.find(table, at + 1)) {
        if (given_.erase(source.substr(at, source.find("]]", at) + 2 - at)) != 0) continue;
        const auto name = source.rfind(' ', at - 2) + 1;
        return fault("\"", source.substr(name, at - 1 - name),
                     "\" needs a slot that the engine does not bind; if it is for image atomics, use a buffer");
      }
    }
    return {};
  }

  const seam::Stage& stage_;
  spvc_context context_ = nullptr;
  spvc_compiler compiler_ = nullptr;
  Table buffers_{"buffer", buffer_slots};
  Table textures_{"texture", texture_slots};
  Table samplers_{"sampler", sampler_slots};
  std::set<std::string> given_;
  Msl msl_;
};

}  // namespace

Result<Msl> translate(const seam::Stage& stage, std::span<const seam::Port> sources) {
  return Translator(stage).translate(sources);
}

}  // namespace fenceline::metal
