// fenceline_msl INPUT.spv NAME [ENTRY]: fails, and says why, if the Metal backend could not translate a shader.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "translator.hpp"

int main(int count, char** arguments) {
  using namespace fenceline;
  if (count != 3 && count != 4) {
    std::cerr << "usage: fenceline_msl INPUT.spv NAME [ENTRY]\n";
    return 2;
  }
  std::ifstream input(arguments[1], std::ios::binary);
  if (!input) {
    std::cerr << "fenceline_msl: cannot read " << arguments[1] << '\n';
    return 1;
  }
  std::vector<std::uint32_t> words(std::filesystem::file_size(arguments[1]) / sizeof(std::uint32_t));
  input.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(std::span(words).size_bytes()));

  const auto stage = seam::load_stage({arguments[2], words, count == 4 ? arguments[3] : ""}, std::nullopt);
  const auto msl = stage ? metal::translate(*stage) : stage.error();
  if (msl) return 0;
  std::cerr << arguments[2] << ": error: " << msl.error().message
            << (stage ? " (VULKAN_ONLY leaves this check out)" : "") << '\n';
  return 1;
}
