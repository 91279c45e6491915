// Makes glTF files for tests.
#pragma once

#include <cstdint>
#include <fenceline/render/bytes.hpp>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace viewer::testing {

using Floats = std::vector<float>;
using Shorts = std::vector<std::uint16_t>;
using Octets = std::vector<std::uint8_t>;

inline constexpr int byte_type = 5120, unsigned_byte_type = 5121, short_type = 5122, unsigned_short_type = 5123,
                     unsigned_int_type = 5125, float_type = 5126;

/// A glTF file under construction. It starts with one scene, one node and one mesh, whose primitive has no attributes.
class Model {
 public:
  Model();
  /// A square from -1 to 1 that faces +Z: accessor and view 0 are its positions, 1 its indices and 2 its UVs.
  static Model square();

  /// Puts JSON at a JSON pointer. "primitive" and "material" stand for the first of each. "null" removes.
  Model& set(const std::string& pointer, const std::string& json);
  Model& set(const std::string& pointer, std::size_t number) { return set(pointer, std::to_string(number)); }
  /// These return the index of what they add.
  std::size_t view(fenceline::Bytes bytes);
  std::size_t accessor(fenceline::Bytes bytes, int component_type, const std::string& type, bool normalized = false);
  std::size_t texture(const std::string& image_file);
  /// Adds a float accessor to the first primitive.
  Model& attribute(const std::string& name, const std::string& type, const Floats& values);

  [[nodiscard]] std::string glb() const;
  /// With its buffer in a data URI, or else at `uri`.
  [[nodiscard]] std::string gltf(const std::string& uri = {}) const;
  [[nodiscard]] const std::string& buffer() const;

 private:
  struct Parts;
  std::shared_ptr<Parts> parts_;
};

/// Image files from RGBA texels. All three keep flat colours to within 2 of 255.
std::string png(std::uint32_t width, std::uint32_t height, const Octets& rgba);
std::string jpeg(int width, int height, const Octets& rgba);
std::string webp(int width, int height, const Octets& rgba);
/// `count` texels of one colour, 0xRRGGBBAA.
Octets flat(std::size_t count, std::uint32_t color);

/// Model::square(), compressed.
Model meshopt_square();
Model draco_square();

/// The value at a JSON pointer, as compact JSON. It throws if there is none.
std::string json_at(const std::string& json, const std::string& pointer);

/// A temporary folder.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  ~Folder();

  /// Returns the file's path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read(std::string_view name) const;

  const std::filesystem::path path;
};

}  // namespace viewer::testing
