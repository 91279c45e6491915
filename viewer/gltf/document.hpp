#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "gltf/container.hpp"
#include "gltf/json.hpp"
#include "gltf/load.hpp"

namespace viewer::gltf {

/// A limit that many parts of a file draw on.
class Budget {
 public:
  Budget(std::uint64_t limit, const char* unit) : limit_(limit), unit_(unit) {}
  /// Takes `count` times `each`, or fails in the name of `spender`.
  void spend(const Json& spender, std::uint64_t count, std::uint64_t each = 1);

 private:
  std::uint64_t limit_;
  const char* unit_;
  std::uint64_t spent_ = 0;
};

/// One of a file's top-level arrays.
struct Table : std::vector<Json> {
  explicit Table(const Json& array) : std::vector<Json>(array.items()) {}
  /// The entry that a value refers to.
  [[nodiscard]] const Json& find(const Json& reference) const { return (*this)[reference.index(size())]; }
  /// Its name for the memory panel, or else `kind` and its index.
  [[nodiscard]] std::string name(std::size_t index, std::string_view kind) const;
};

/// A file's JSON, and the bytes that it names. Those are read when first asked for. For one thread only.
class Document {
  Container container_;
  std::shared_ptr<const JsonTree> tree_;

 public:
  Document(const Blob& file, std::optional<std::filesystem::path> folder, Progress& progress, const Limits& limits);

  /// The bytes of the buffer view that a value refers to, decompressed.
  Blob view(const Json& reference);
  /// The bytes that a URI holds or names.
  Blob fetch(const Json& uri);
  [[nodiscard]] bool needs(std::string_view extension) const { return required_.contains(extension); }

  const Json root{*tree_};
  const Table accessors{root["accessors"]}, buffers{root["buffers"]}, views{root["bufferViews"]},
      images{root["images"]}, materials{root["materials"]}, meshes{root["meshes"]}, nodes{root["nodes"]},
      samplers{root["samplers"]}, scenes{root["scenes"]}, skins{root["skins"]}, textures{root["textures"]};

  const Limits limits;
  Budget geometry_bytes{limits.geometry_bytes, "bytes of decoded geometry"};
  Budget texture_bytes{limits.texture_bytes, "bytes of decoded textures"};
  Budget implicit_elements{limits.implicit_elements, "accessor elements without data"};
  Budget instances{limits.instances, "instances of primitives"};
  Budget drawn_vertices{limits.drawn_vertices, "vertices drawn in a frame"};
  std::set<std::string> warnings;

 private:
  void check_extensions();
  /// The range that `owner` names with its `buffer`, `byteOffset` and `byteLength`.
  Blob buffer_range(const Json& owner);
  Blob decompress(const Json& meshopt);

  std::optional<std::filesystem::path> folder_;
  Progress& progress_;
  Budget file_bytes_{limits.file_bytes, "bytes of files"};
  std::set<std::string_view> required_;
  std::map<std::filesystem::path, Blob> files_;
  std::vector<std::optional<Blob>> buffer_bytes_{buffers.size()};
  std::vector<std::optional<Blob>> view_bytes_{views.size()};
};

}  // namespace viewer::gltf
