#include "gltf/document.hpp"

#include <algorithm>

#include "gltf/compression.hpp"
#include "gltf/uri.hpp"
#include "support/text.hpp"

namespace viewer::gltf {

namespace {

constexpr std::string_view supported_extensions[] = {
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",         "EXT_texture_webp",
    "KHR_draco_mesh_compression", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",        "KHR_mesh_quantization",           "KHR_meshopt_compression",
    "KHR_texture_transform",
};

/// These only refine a lighting model that Blinn-Phong stands in for anyway.
constexpr std::string_view lighting_extensions[] = {
    "KHR_lights_punctual",        "KHR_materials_anisotropy",  "KHR_materials_clearcoat", "KHR_materials_dispersion",
    "KHR_materials_ior",          "KHR_materials_iridescence", "KHR_materials_sheen",     "KHR_materials_specular",
    "KHR_materials_transmission", "KHR_materials_variants",    "KHR_materials_volume",
};

bool lists(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

/// Checks the version before anything else is read, since glTF 1 has another shape.
std::shared_ptr<const JsonTree> parse_gltf_2(const Blob& json, const Limits& limits) {
  if (json.size() > limits.json_bytes) fail("its JSON is larger than the limit of ", limits.json_bytes, " bytes");
  std::shared_ptr<const JsonTree> tree = parse_json(json.text());
  const Json asset = Json(*tree)["asset"];
  if (!asset) fail("it is JSON, but not glTF: it has no \"asset\"");
  const std::string_view version = asset["version"].text();
  const std::string_view needed = asset["minVersion"].text(version.starts_with("2.") ? "2.0" : version);
  if (needed != "2.0") fail("it needs glTF ", printable(needed), ", and only 2.0 is supported");
  return tree;
}

}  // namespace

void Budget::spend(const Json& spender, std::uint64_t count, std::uint64_t each) {
  if (each != 0 && count > (limit_ - spent_) / each) spender.reject("goes past the limit of ", limit_, ' ', unit_);
  spent_ += count * each;
}

std::string Table::name(std::size_t index, std::string_view kind) const {
  const std::string_view given = (*this)[index]["name"].text("");
  return given.empty() ? std::string(kind) + ' ' + std::to_string(index) : printable(given);
}

Document::Document(const Blob& file, std::optional<std::filesystem::path> folder, Progress& progress,
                   const Limits& limits)
    : container_(split_container(file)),
      tree_(parse_gltf_2(container_.json, limits)),
      limits(limits),
      folder_(std::move(folder)),
      progress_(progress) {
  container_.json = {};
  file_bytes_.spend(root, file.size());
  check_extensions();
}

void Document::check_extensions() {
  for (const Json& extension : root["extensionsRequired"].items()) {
    const std::string_view name = extension.text();
    if (lists(lighting_extensions, name)) {
      warnings.insert(join("its lighting is approximated without ", name));
    } else if (!lists(supported_extensions, name)) {
      fail("it requires the extension ", printable(name), name == "KHR_texture_basisu" ? " (KTX2 textures)" : "",
           ", which is not supported; export it without");
    }
    required_.insert(name);
  }
}

Blob Document::fetch(const Json& uri) {
  progress_.advance(0);
  if (std::optional<Blob> bytes = decode_data_uri(uri)) return *bytes;
  const std::filesystem::path relative = local_path(uri);
  if (!folder_) uri.reject("names a file, but the model has no folder");
  const std::filesystem::path path = *folder_ / relative;
  if (const auto known = files_.find(path); known != files_.end()) return known->second;

  progress_.sources.emplace_back(path);
  const std::uint64_t size = regular_file_size(path);
  file_bytes_.spend(uri, size);
  const Blob bytes = read_file(path, size);
  if (is_lfs_pointer(bytes)) fail('"', display_name(path), "\" ", lfs_pointer_cause);
  return files_[path] = bytes;
}

Blob Document::buffer_range(const Json& owner) {
  const std::uint32_t index = owner["buffer"].index(buffers.size());
  std::optional<Blob>& bytes = buffer_bytes_[index];
  if (!bytes) {
    const Json& buffer = buffers[index];
    const Json uri = buffer["uri"];
    if (!uri && (index != 0 || !container_.binary)) buffer.reject("has no uri, and no GLB chunk holds it");
    const Blob all = uri ? fetch(uri) : *container_.binary;
    const std::uint64_t length = buffer["byteLength"].integer();
    if (length > all.size()) {
      const bool named = uri && !uri.text().starts_with("data:");
      buffer.reject("is cut short: ", named ? printable(uri.text()) : "it", " has ", all.size(), " of ", length,
                    " bytes");
    }
    bytes = all.slice(0, length);
  }
  const std::uint64_t offset = owner["byteOffset"].integer(0);
  const std::uint64_t length = owner["byteLength"].integer();
  if (!bytes->holds(offset, length)) {
    owner.reject("is out of range: it ends at byte ", offset + length, " of a buffer of ", bytes->size());
  }
  return bytes->slice(offset, length);
}

Blob Document::decompress(const Json& meshopt) {
  geometry_bytes.spend(meshopt, meshopt["count"].integer(), meshopt["byteStride"].integer());
  return decode_meshopt(meshopt, buffer_range(meshopt));
}

Blob Document::view(const Json& reference) {
  const std::uint32_t index = reference.index(views.size());
  std::optional<Blob>& bytes = view_bytes_[index];
  if (!bytes) {
    Json meshopt = views[index].extension("EXT_meshopt_compression");
    if (!meshopt) meshopt = views[index].extension("KHR_meshopt_compression");
    bytes = meshopt ? decompress(meshopt) : buffer_range(views[index]);
  }
  return *bytes;
}

}  // namespace viewer::gltf
