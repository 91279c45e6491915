// engine_parity FOLDER compares vulkan.png and vulkan.json there with metal.png and metal.json, which the viewer wrote.
// It adds difference.png and figures.json, and exits with 1 unless the backends agree.
#include <png.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <vector>

namespace {

using Json = nlohmann::ordered_json;

constexpr int tolerance = 1;  // of 255
constexpr double least_share = 0.999;

struct Picture {
  png_image header{.version = PNG_IMAGE_VERSION};
  std::vector<png_byte> rgb;
};

Picture read_picture(const std::filesystem::path& path) {
  Picture picture;
  if (png_image_begin_read_from_file(&picture.header, path.string().c_str()) != 0) {
    picture.header.format = PNG_FORMAT_RGB;
    picture.rgb.resize(PNG_IMAGE_SIZE(picture.header));
    if (png_image_finish_read(&picture.header, nullptr, picture.rgb.data(), 0, nullptr) != 0) return picture;
  }
  throw std::runtime_error("cannot read " + path.string() + ": " + picture.header.message);
}

Json read_counts(const std::filesystem::path& path) {
  const Json stats = Json::parse(std::ifstream(path));
  return {{"device", stats.at("device")},
          {"passes", stats.at("last_frame").at("passes")},
          {"draws", stats.at("last_frame").at("draws")}};
}

// Paints over `first`: black where the two are equal, blue within the tolerance, and red beyond it.
Json compare_pixels(Picture& first, const Picture& second) {
  if (first.header.width != second.header.width || first.header.height != second.header.height) {
    throw std::runtime_error("the two pictures differ in size");
  }
  std::size_t different = 0;
  std::size_t beyond = 0;
  int largest = 0;
  for (std::size_t at = 0; at < first.rgb.size(); at += 3) {
    int difference = 0;
    for (std::size_t i = at; i < at + 3; ++i) difference = std::max(difference, std::abs(first.rgb[i] - second.rgb[i]));
    different += difference != 0 ? 1 : 0;
    beyond += difference > tolerance ? 1 : 0;
    largest = std::max(largest, difference);
    first.rgb[at] = difference > tolerance ? 255 : 0;
    first.rgb[at + 1] = 0;
    first.rgb[at + 2] = difference != 0 && difference <= tolerance ? 255 : 0;
  }
  const std::size_t pixels = first.rgb.size() / 3;
  return {{"count", pixels},
          {"different", different},
          {"beyond_1_of_255", beyond},
          {"share_within_1_of_255", 1 - static_cast<double>(beyond) / static_cast<double>(pixels)},
          {"largest_difference", largest}};
}

bool compare(const std::filesystem::path& folder) {
  Picture picture = read_picture(folder / "vulkan.png");
  const Json pixels = compare_pixels(picture, read_picture(folder / "metal.png"));
  const Json vulkan = read_counts(folder / "vulkan.json");
  const Json metal = read_counts(folder / "metal.json");
  const bool agree = pixels["share_within_1_of_255"] >= least_share && vulkan["passes"] == metal["passes"] &&
                     vulkan["draws"] == metal["draws"];

  const std::string figures =
      Json{{"vulkan", vulkan}, {"metal", metal}, {"pixels", pixels}, {"agree", agree}}.dump(2) + '\n';
  if (png_image_write_to_file(&picture.header, (folder / "difference.png").string().c_str(), 0, picture.rgb.data(), 0,
                              nullptr) == 0 ||
      !(std::ofstream(folder / "figures.json") << figures << std::flush)) {
    throw std::runtime_error("cannot write to " + folder.string());
  }
  std::cout << figures << "The backends " << (agree ? "agree" : "differ") << "; the pictures are in " << folder.string()
            << '\n';
  return agree;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "usage: engine_parity FOLDER\n";
    return 2;
  }
  try {
    return compare(arguments[1]) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "engine_parity: " << error.what() << '\n';
    return 1;
  }
}
