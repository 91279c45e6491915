#include "model.hpp"

#include <simdutf.h>

#include <nlohmann/json.hpp>
#include <random>

#include "support/files.hpp"
#include "support/text.hpp"

namespace viewer::testing {

using nlohmann::json;

struct Model::Parts {
  std::size_t add(const char* list, json entry) {
    root[list].push_back(std::move(entry));
    return root[list].size() - 1;
  }
  [[nodiscard]] json with_buffer() const {
    json copy = root;
    json& length = copy["buffers"][0]["byteLength"];
    if (length.is_null()) length = buffer.size();
    return copy;
  }

  json root =
      json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                              "meshes": [{"primitives": [{"attributes": {}}]}]})");
  std::string buffer;
};

Model::Model() : parts_(std::make_shared<Parts>()) {}

Model Model::square() {
  Model model;
  model.attribute("POSITION", "VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0});
  model.set("primitive/indices", model.accessor(Shorts{0, 1, 2, 0, 2, 3}, unsigned_short_type, "SCALAR"));
  return model.attribute("TEXCOORD_0", "VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
}

Model& Model::set(const std::string& pointer, const std::string& text) {
  const std::size_t slash = std::min(pointer.find('/'), pointer.size());
  const std::string start = pointer.substr(0, slash);
  if (start == "material") set("primitive/material", "0");
  const json::json_pointer place((start == "primitive"  ? "/meshes/0/primitives/0"
                                  : start == "material" ? "/materials/0"
                                                        : "") +
                                 pointer.substr(slash));
  if (text == "null") {
    parts_->root[place.parent_pointer()].erase(place.back());
  } else {
    parts_->root[place] = json::parse(text);
  }
  return *this;
}

std::size_t Model::view(fenceline::Bytes bytes) {
  std::string& buffer = parts_->buffer;
  const std::size_t offset = buffer.size();
  buffer.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  buffer.append(-buffer.size() % 4, '\0');
  return parts_->add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
}

std::size_t Model::accessor(fenceline::Bytes bytes, int component_type, const std::string& type, bool normalized) {
  const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  return parts_->add("accessors", {{"bufferView", view(bytes)},
                                   {"componentType", component_type},
                                   {"type", type},
                                   {"normalized", normalized},
                                   {"count", bytes.size() / bytes.stride() / width}});
}

std::size_t Model::texture(const std::string& image_file) {
  const char* type = image_file.starts_with("RIFF")   ? "image/webp"
                     : image_file.starts_with('\xff') ? "image/jpeg"
                                                      : "image/png";
  const std::size_t image = parts_->add("images", {{"bufferView", view(image_file)}, {"mimeType", type}});
  return parts_->add("textures", {{"source", image}});
}

Model& Model::attribute(const std::string& name, const std::string& type, const Floats& values) {
  return set("primitive/attributes/" + name, accessor(values, float_type, type));
}

const std::string& Model::buffer() const { return parts_->buffer; }

std::string Model::glb() const {
  std::string text = parts_->with_buffer().dump();
  text.append(-text.size() % 4, ' ');
  const auto word = [](std::size_t value) {
    return std::string{char(value), char(value >> 8), char(value >> 16), char(value >> 24)};
  };
  return "glTF" + word(2) + word(28 + text.size() + buffer().size()) + word(text.size()) + "JSON" + text +
         word(buffer().size()) + std::string("BIN\0", 4) + buffer();
}

std::string Model::gltf(const std::string& uri) const {
  std::string digits(simdutf::base64_length_from_binary(buffer().size()), '\0');
  simdutf::binary_to_base64(buffer().data(), buffer().size(), digits.data());
  json root = parts_->with_buffer();
  root["buffers"][0]["uri"] = uri.empty() ? "data:application/octet-stream;base64," + digits : uri;
  return root.dump(1);
}

std::string json_at(const std::string& text, const std::string& pointer) {
  return json::parse(text).at(json::json_pointer(pointer)).dump();
}

Folder::Folder()
    : path(std::filesystem::temp_directory_path() / ("fenceline " + std::to_string(std::random_device()()))) {
  create_directory(path);
}

Folder::~Folder() { remove_all(path); }

std::filesystem::path Folder::write(std::string_view name, std::string_view bytes) const {
  std::filesystem::path file = path / path_from_utf8(name);
  create_directories(file.parent_path());
  write_file(file, bytes);
  return file;
}

std::string Folder::read(std::string_view name) const {
  return std::string(read_file(path / name, regular_file_size(path / name)).text());
}

}  // namespace viewer::testing
