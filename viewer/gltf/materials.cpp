#include "gltf/materials.hpp"

#include <algorithm>
#include <cmath>

#include "gltf/images.hpp"
#include "support/text.hpp"

namespace viewer::gltf {

namespace {

using fenceline::Filter;
using fenceline::Wrap;

// OpenGL's numbers, which glTF uses.
constexpr std::uint64_t nearest = 9728, linear = 9729, nearest_mipmap_nearest = 9984, linear_mipmap_nearest = 9985,
                        nearest_mipmap_linear = 9986, clamp_to_edge = 33071, mirrored_repeat = 33648;

Wrap wrap_of(const Json& mode) {
  const std::uint64_t code = mode.integer(0);
  return code == clamp_to_edge ? Wrap::clamp : code == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

void read_sampler(const Json& json, Map& map) {
  const auto filter = [](bool is_nearest) { return is_nearest ? Filter::nearest : Filter::linear; };
  const std::uint64_t minify = json["minFilter"].integer(0);
  map.mips = minify != nearest && minify != linear;
  map.sampler = {
      .magnify = filter(json["magFilter"].integer(0) == nearest),
      .minify = filter(minify == nearest || minify == nearest_mipmap_nearest || minify == nearest_mipmap_linear),
      .mip = filter(minify == nearest_mipmap_nearest || minify == linear_mipmap_nearest),
      .wrap_u = wrap_of(json["wrapS"]),
      .wrap_v = wrap_of(json["wrapT"])};
}

glm::mat3x2 read_uv_transform(const Json& json) {
  const glm::vec2 scale = json["scale"].numbers(glm::vec2(1));
  const float angle = json["rotation"].number(0);
  return {scale.x * glm::vec2(std::cos(angle), -std::sin(angle)), scale.y * glm::vec2(std::sin(angle), std::cos(angle)),
          json["offset"].numbers(glm::vec2(0))};
}

AlphaMode alpha_mode_of(const Json& json) {
  const std::string_view mode = json.text("OPAQUE");
  if (mode == "MASK") return AlphaMode::mask;
  if (mode == "BLEND") return AlphaMode::blend;
  if (mode != "OPAQUE") json.reject("must be OPAQUE, MASK or BLEND");
  return AlphaMode::opaque;
}

}  // namespace

const Materials::Added& Materials::add(const Json& reference) {
  std::optional<std::uint32_t> index;
  if (reference) index = reference.index(document_.materials.size());
  const auto [entry, is_new] = materials_.try_emplace(index);
  if (is_new) {
    entry->second.index = static_cast<std::uint32_t>(scene_.materials.size());
    // glTF's default is a rough metal, which shows a shape poorly.
    scene_.materials.push_back(index ? read(document_.materials[*index], entry->second.uv_sets)
                                     : Material{.metallic = 0, .roughness = 0.6F});
  }
  return entry->second;
}

Material Materials::read(const Json& json, UvSets& uv_sets) {
  Material material{
      .emissive = json["emissiveFactor"].numbers(glm::vec3(0)) *
                  json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1),
      .normal_scale = json["normalTexture"]["scale"].number(1),
      .occlusion_strength = json["occlusionTexture"]["strength"].number(1),
      .alpha_mode = alpha_mode_of(json["alphaMode"]),
      .alpha_cutoff = json["alphaCutoff"].number(0.5F),
      .double_sided = json["doubleSided"].flag(),
      .unlit = static_cast<bool>(json.extension("KHR_materials_unlit")),
  };
  constexpr std::string_view glossy_name = "KHR_materials_pbrSpecularGlossiness";
  const Json metal = json["pbrMetallicRoughness"];
  if (const Json glossy = json.extension(glossy_name); glossy && (!metal || document_.needs(glossy_name))) {
    material.base_color = glossy["diffuseFactor"].numbers(glm::vec4(1));
    material.metallic = 0;
    material.roughness = glossy["specularGlossinessTexture"] ? 0.6F : 1 - glossy["glossinessFactor"].number(1);
    material.maps[base_color_map] = read_map(glossy["diffuseTexture"], true, uv_sets);
  } else {
    material.base_color = metal["baseColorFactor"].numbers(glm::vec4(1));
    material.metallic = metal["metallicFactor"].number(1);
    material.roughness = metal["roughnessFactor"].number(1);
    material.maps[base_color_map] = read_map(metal["baseColorTexture"], true, uv_sets);
    material.maps[metal_rough_map] = read_map(metal["metallicRoughnessTexture"], false, uv_sets);
  }
  material.maps[normal_map] = read_map(json["normalTexture"], false, uv_sets);
  material.maps[emissive_map] = read_map(json["emissiveTexture"], true, uv_sets);
  material.maps[occlusion_map] = read_map(json["occlusionTexture"], false, uv_sets);
  return material;
}

std::optional<Map> Materials::read_map(const Json& info, bool srgb, UvSets& uv_sets) {
  if (!info) return {};
  const Json& texture = document_.textures.find(info["index"]);
  const Json webp = texture.extension("EXT_texture_webp")["source"];
  const Json source = webp ? webp : texture["source"];
  if (!source) {
    document_.warnings.insert("a texture is left out, because it has no PNG, JPEG or WebP image");
    return {};
  }

  const Json transform = info.extension("KHR_texture_transform");
  const std::uint64_t set = transform["texCoord"].integer(info["texCoord"].integer(0));
  const auto slot = static_cast<std::uint32_t>(std::ranges::find(uv_sets, set) - uv_sets.begin());
  if (slot == Vertex().uv.size()) {
    document_.warnings.insert("a texture is left out, because its material uses more than two UV sets");
    return {};
  }
  if (slot == uv_sets.size()) uv_sets.push_back(set);

  Map map{.image = add_image(source, srgb), .uv_set = slot, .transform = read_uv_transform(transform)};
  if (texture["sampler"]) read_sampler(document_.samplers.find(texture["sampler"]), map);
  return map;
}

std::uint32_t Materials::add_image(const Json& reference, bool srgb) {
  const std::uint32_t index = reference.index(document_.images.size());
  const auto [entry, is_new] = images_.try_emplace({index, srgb}, static_cast<std::uint32_t>(scene_.images.size()));
  if (!is_new) return entry->second;

  const Json& json = document_.images[index];
  const Json uri = json["uri"];
  const Blob file = uri ? document_.fetch(uri) : document_.view(json["bufferView"]);
  const bool external = uri && !uri.text().starts_with("data:");
  const std::string name = external ? printable(uri.text()) : document_.images.name(index, "image");
  const fenceline::Extent size = image_size(file, name);
  if (std::max(size.width, size.height) > document_.limits.image_side) {
    fail("the image \"", name, "\" is ", size.width, 'x', size.height, ", which is past the limit of ",
         document_.limits.image_side, " pixels a side");
  }
  document_.texture_bytes.spend(json, std::uint64_t{size.width} * size.height, 4);
  scene_.images.push_back({name, size, srgb, [file, name] { return decode_image(file, name); }});
  return entry->second;
}

}  // namespace viewer::gltf
