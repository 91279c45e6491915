#include "shaders/shape.hpp"

#include <fenceline/seam/text.hpp>
#include <random>
#include <shaderc/shaderc.hpp>

namespace fenceline::test {
namespace {

using seam::text;
using Kind = Shape::Kind;

class Writer {
 public:
  Writer(Shape& shape, std::mt19937& random, bool portable) : shape_(shape), random_(random), portable_(portable) {}

  void write() {
    if (shape_.has_constants) add_constants();
    for (std::uint32_t set = 0; set < max_groups; ++set) {
      for (const Shape::Resource& resource : shape_.sets[set]) add(set, resource);
    }
    shape_.hlsl ? write_hlsl() : write_glsl();
  }

 private:
  // What reads one value, or several, into the hash `h`.
  using Reads = std::vector<std::string>;
  struct Stage {
    std::string declarations;
    std::string reads;
  };

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  bool one_in(std::uint32_t count) { return below(count) == 0; }
  [[nodiscard]] const char* pick(const char* glsl, const char* hlsl) const { return shape_.hlsl ? hlsl : glsl; }
  std::string fresh(const char* prefix) { return text(prefix, names_++); }
  // `u` is the same for a whole draw.
  std::string index_below(std::uint32_t count, const char* source = "h") {
    return one_in(2) ? text(below(count)) : text(source, " % ", count, "u");
  }
  std::string mix_float(const std::string& value) const {
    return text("h = h * 31u + ", pick("floatBitsToUint(", "asuint("), value, ");\n");
  }

  // Declares a member, and adds the ways to read it.
  std::string member(const std::string& block, Reads& reads, std::string& types, bool may_nest = true) {
    const std::string name = fresh("m");
    const std::uint32_t length = one_in(4) ? 2 + below(2) : 0;
    const std::string path = length == 0 ? block + name : text(block, name, "[", index_below(length), "]");
    const std::uint32_t size = 2 + below(3);
    const std::uint32_t rows = 2 + below(3);
    std::string type;
    const std::uint32_t kind = below(may_nest ? 5 : 4);
    const bool is_plain = kind < 3 && length == 0;
    switch (kind) {
      case 0:
        type = "uint";
        reads.push_back(text("h = h * 31u + ", path, ";\n"));
        break;
      case 1:
        type = "float";
        reads.push_back(mix_float(path));
        break;
      case 2:
        type = text(pick("vec", "float"), size);
        reads.push_back(mix_float(text(path, "[", index_below(size), "]")));
        reads.push_back(text("{ ", type, " whole = ", path, "; ", mix_float("whole.y"), "}\n"));
        break;
      case 3: {
        const std::string matrix = text(pick("mat", "float"), size, "x", rows);
        type = text(may_nest && one_in(2) ? pick("layout(row_major) ", "row_major ") : "", matrix);
        reads.push_back(mix_float(
            text(path, "[", portable_ ? "1" : index_below(size), "][", portable_ ? "0" : index_below(rows), "]")));
        reads.push_back(text("{ ", matrix, " whole = ", path, "; ", mix_float("whole[1][0]"), "}\n"));
        break;
      }
      default: {
        type = fresh("Part");
        Reads copied;
        const std::string first = member(path + ".", reads, types, false);
        const std::string second = member("copy.", copied, types, false);
        types += text("struct ", type, " { ", first, second, "};\n");
        reads.push_back(text("{ ", type, " copy = ", path, "; ", copied[0], "}\n"));
      }
    }
    // glslang would pack the next member of HLSL into the padding of this one, which Vulkan forbids.
    return text(type, " ", name, length == 0 ? "" : text("[", length, "]"), "; ",
                shape_.hlsl && !is_plain ? text("float4 ", name, "end; ") : "");
  }

  // One stage, or both, declare it and read some of it.
  void share(const std::string& declaration, const Reads& reads, bool always_in_vertex = false) {
    const std::uint32_t stages = (1 + below(3)) | (always_in_vertex ? 1 : 0);
    for (std::uint32_t stage = 0; stage < stages_.size(); ++stage) {
      const bool uses = (stages >> stage & 1) != 0;
      if (uses || one_in(2)) stages_[stage].declarations += declaration;
      for (std::size_t read = 0; uses && read < reads.size(); ++read) {
        if (read == 0 || !one_in(3)) stages_[stage].reads += reads[read];
      }
    }
  }

  void add_constants() {
    Reads reads{"h += pc.pixel;\n"};
    std::string types;
    std::string members = "uint pixel; ";
    for (std::uint32_t count = below(3); count > 0; --count) members += member("pc.", reads, types, false);
    if (one_in(4)) {
      members += text(pick("uvec4", "uint4"), " many[32]; ");
      reads.push_back("h += pc.many[h % 32u].z;\n");
    }
    share(shape_.hlsl
              ? text("struct Constants { ", members, "};\n[[vk::push_constant]] ConstantBuffer<Constants> pc;\n")
              : text("layout(push_constant) uniform Constants { ", members, "} pc;\n"),
          reads, true);
  }

  void add(std::uint32_t set, const Shape::Resource& resource) {
    const std::string name = fresh("r");
    const std::string place = shape_.hlsl ? text("[[vk::binding(", resource.binding, ", ", set, ")]] ")
                                          : text("layout(set = ", set, ", binding = ", resource.binding, ") ");
    const std::string array = resource.count == 0 ? "" : text("[", resource.count, "]");
    const std::string element = resource.count == 0 ? name : text(name, "[", index_below(resource.count, "u"), "]");
    const auto texture = [&] { return text(place, pick("uniform texture2D ", "Texture2D "), name, array, ";\n"); };
    const auto sampler = [&](const std::string& called) {
      return text(place, pick("uniform sampler ", "SamplerState "), called, ";\n");
    };
    const auto sample = [&](const std::string& image, const std::string& with) {
      return mix_float(shape_.hlsl ? text(image, ".SampleLevel(", with, ", float2(1.25, 0.5), 0).r")
                                   : text("textureLod(sampler2D(", image, ", ", with, "), vec2(1.25, 0.5), 0).r"));
    };
    Reads reads;
    std::string types;
    switch (resource.kind) {
      case Kind::uniform_block: {
        std::string members;
        for (std::uint32_t count = 1 + below(3); count > 0; --count)
          members += member(shape_.hlsl ? "" : name + ".", reads, types);
        const std::string layout = portable_ ? "std140" : std::array{"std140", "std430", "scalar"}[below(3)];
        return share(
            shape_.hlsl ? text(types, place, "cbuffer ", name, " { ", members, "};\n")
                        : text(types, place, "layout(", layout, ") uniform B", name, " { ", members, "} ", name, ";\n"),
            reads);
      }
      case Kind::storage_block:
        return share(shape_.hlsl ? text(place, "StructuredBuffer<uint> ", name, ";\n")
                                 : text(place, "readonly buffer B", name, " { uint ", name, "[]; };\n"),
                     {text("h += ", name, "[h % 64u];\n")});
      case Kind::combined:
        return share(text(place, "uniform sampler2D ", name, array, ";\n"),
                     {mix_float(one_in(2) ? text("look_up(", element, ")")
                                          : text("textureLod(", element, ", vec2(1.25, 0.5), 0).r")),
                      text("h += textureSize(", element, ", 0).x;\n")});
      case Kind::same_binding: return share(texture() + sampler(name + "s"), {sample(name, name + "s")});
      case Kind::texture: last_texture_ = {texture(), element}; return;
      case Kind::sampler: return share(last_texture_.first + sampler(name), {sample(last_texture_.second, name)});
    }
  }

  // The reads run in a function of their own, in a branch, or as a global's initialiser.
  std::string function_of(const Stage& stage) {
    const std::string body =
        one_in(3) ? text("for (uint turn = 0u; turn <= h % 2u && turn < 2u; ++turn) {\n", stage.reads, "}\n")
                  : stage.reads;
    return text(stage.declarations, "uint gather(uint h, uint u) {\n", body, "return h;\n}\n");
  }

  void write_glsl() {
    const std::string start =
        text("#version ", portable_ ? 460 : 450, R"(
#extension GL_EXT_scalar_block_layout : enable
)",
             portable_ ? "" : R"(#extension GL_ARB_shader_draw_parameters : enable
#define gl_BaseVertex gl_BaseVertexARB
#define gl_BaseInstance gl_BaseInstanceARB
)",
             "float look_up(sampler2D from) { return textureLod(from, vec2(1.25, 0.5), 0).r; }\n");
    std::string inputs;
    std::string seed = "1u";
    for (std::size_t stream = 0; stream < shape_.per_instance.size(); ++stream) {
      inputs += text("layout(location = ", stream, ") in uvec2 a", stream, ";\n");
      seed = text("(", seed, ") * 31u + a", stream, ".y");
    }
    for (const char* built_in :
         {"gl_VertexIndex", "gl_InstanceIndex", "gl_BaseVertex", "gl_BaseInstance", portable_ ? "0" : "gl_DrawIDARB"}) {
      if (one_in(2)) seed = text("(", seed, ") * 31u + uint(", built_in, ")");
    }
    const std::uint32_t location = std::array{0U, 1U, 15U}[below(3)];
    const std::string pixel = shape_.has_constants ? "pc.pixel" : "a0.x";
    const std::string hash = text("uint hash = gather(", seed, ", ", pixel, ");\n");
    const bool global = one_in(3);
    shape_.sources[0] = text(start, inputs, function_of(stages_[0]), "layout(location = ", location,
                             ") flat out uvec2 passed;\n", global ? hash : "", "void main() {\n", global ? "" : hash,
                             "passed = uvec2(hash, ", pixel, ");\ngl_PointSize = 1;\n",
                             "gl_Position = vec4((vec2(passed.y % 16u, passed.y / 16u) + 0.5) / 8 - 1, 0, 1);\n}\n");
    shape_.sources[1] =
        text(start, function_of(stages_[1]), "layout(location = ", location, ") flat in uvec2 passed;\n",
             "layout(location = 0) out uvec2 color;\nvoid main() { color = uvec2(gather(passed.x, passed.y), ",
             !portable_ && one_in(4) ? "1 + gl_PrimitiveID" : "1", "); }\n");
  }

  void write_hlsl() {
    std::string inputs = "uint vertex : SV_VertexID, uint instance : SV_InstanceID";
    std::string seed = std::array{"1u", "vertex", "instance", "vertex * 31u + instance"}[below(4)];
    for (std::size_t stream = 0; stream < shape_.per_instance.size(); ++stream) {
      inputs += text(", [[vk::location(", stream, ")]] uint2 a", stream, " : A", stream);
      seed = text("(", seed, ") * 31u + a", stream, ".y");
    }
    const std::string passed = "[[vk::location(2)]] nointerpolation uint2 passed : P";
    const std::string pixel = shape_.has_constants ? "pc.pixel" : "a0.x";
    shape_.sources[0] = text(
        function_of(stages_[0]), "struct Out { float4 position : SV_Position; ", passed,
        "; [[vk::builtin(\"PointSize\")]] float size : S; };\nOut start(", inputs,
        ") {\nOut o;\no.size = 1;\no.passed = uint2(gather(", seed, ", ", pixel, "), ", pixel,
        ");\no.position = float4((float2(o.passed.y % 16u, o.passed.y / 16u) + 0.5) / 8 - 1, 0, 1);\nreturn o;\n}\n");
    shape_.sources[1] = text(function_of(stages_[1]), "uint2 start(", passed,
                             ") : SV_Target { return uint2(gather(passed.x, passed.y), 1); }\n");
  }

  Shape& shape_;
  std::mt19937& random_;
  bool portable_;
  std::uint32_t names_ = 0;
  std::array<Stage, 2> stages_;
  std::pair<std::string, std::string> last_texture_;  // its declaration, and an element of it
};

std::vector<Shape::Resource> make_set(std::mt19937& random, bool hlsl) {
  std::vector<Shape::Resource> set;
  std::uint32_t binding = 0;
  for (std::uint32_t count = random() % 4; count > 0; --count) {
    constexpr std::array kinds{Kind::uniform_block, Kind::uniform_block, Kind::uniform_block,
                               Kind::combined,      Kind::combined,      Kind::same_binding,
                               Kind::texture,       Kind::texture,       Kind::storage_block};
    Kind kind = kinds[random() % kinds.size()];
    if (hlsl && kind == Kind::combined) kind = Kind::same_binding;
    binding += random() % 3 == 0 ? random() % 20 : 0;
    const bool is_array = (kind == Kind::combined || kind == Kind::texture) && random() % 3 == 0;
    set.push_back({kind, binding++, is_array ? 2U : 0U});
    if (kind == Kind::texture) set.push_back({Kind::sampler, binding++, 0});
  }
  return set;
}

void compile(Shape& shape, std::mt19937& random, bool portable) {
  const auto level = std::array{shaderc_optimization_level_zero, shaderc_optimization_level_size,
                                shaderc_optimization_level_performance}[random() % 3];
  const std::uint32_t minor = random() % (portable ? 3 : 4);
  const bool debug = random() % 4 == 0;
  shaderc::CompileOptions options;
  options.SetSourceLanguage(shape.hlsl ? shaderc_source_language_hlsl : shaderc_source_language_glsl);
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_0 + (minor << 12));
  options.SetOptimizationLevel(level);
  options.SetHlslFunctionality1(random() % 2 == 0);
  if (debug) options.SetGenerateDebugInfo();
  shape.description = text("Vulkan 1.", minor, ", level ", static_cast<int>(level), debug ? ", -g\n" : "\n",
                           shape.sources[0], "\n", shape.sources[1]);

  static const shaderc::Compiler compiler;
  for (std::size_t stage = 0; stage < shape.sources.size(); ++stage) {
    const auto made =
        compiler.CompileGlslToSpv(shape.sources[stage], stage == 0 ? shaderc_vertex_shader : shaderc_fragment_shader,
                                  "shape", shape.hlsl ? "start" : "main", options);
    EXPECT_EQ(made.GetCompilationStatus(), shaderc_compilation_status_success)
        << made.GetErrorMessage() << shape.description;
    shape.spirv[stage].assign(made.cbegin(), made.cend());
  }
}

}  // namespace

Shape::Shape(std::uint32_t seed, bool portable) : hlsl(seed % 3 == 2) {
  std::mt19937 random(seed);
  for (std::uint32_t count = random() % 3; count > 0; --count)
    per_instance.push_back(!per_instance.empty() && random() % 2 == 0);
  has_constants = per_instance.empty() || random() % 4 != 0;
  for (std::vector<Resource>& set : sets) set = make_set(random, hlsl);
  Writer(*this, random, portable).write();
  compile(*this, random, portable);
}

bool Shape::may_vary(std::uint32_t set) const {
  const auto has = [&](Kind kind) { return std::ranges::count(sets[set], kind, &Resource::kind); };
  const bool is_first = std::ranges::all_of(std::span(sets).first(set), &std::vector<Resource>::empty);
  const auto blocks = has(Kind::storage_block) + has(Kind::uniform_block);
  return has(Kind::storage_block) <= 1 && blocks <= 3 && !(is_first && std::cmp_equal(blocks, sets[set].size()));
}

}  // namespace fenceline::test
