#include "gltf/container.hpp"

#include <bit>
#include <cstring>

#include "support/failure.hpp"

namespace viewer::gltf {

namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read as they lie");

std::uint32_t word_at(const Blob& file, std::size_t offset) {
  if (!file.holds(offset, 4)) fail("it is cut short, in the middle of a GLB header");
  std::uint32_t word = 0;
  std::memcpy(&word, file.data() + offset, sizeof word);
  return word;
}

Container split_glb(const Blob& whole) {
  if (const std::uint32_t version = word_at(whole, 4); version != 2) {
    fail("it is a GLB of version ", version, ", and only version 2 is supported");
  }
  const std::uint32_t length = word_at(whole, 8);
  if (length > whole.size()) fail("it is cut short: it has ", whole.size(), " of ", length, " bytes");
  const Blob file = whole.slice(0, length);

  std::size_t offset = 12;
  const auto next_chunk = [&](std::string_view type) -> std::optional<Blob> {
    if (!file.holds(offset, 8) || file.text().substr(offset + 4, 4) != type) return {};
    const std::uint32_t size = word_at(file, offset);
    if (!file.holds(offset + 8, size)) fail("a GLB chunk of ", size, " bytes runs past the end of the file");
    offset += 8 + std::size_t{size};
    return file.slice(offset - size, size);
  };
  const std::optional<Blob> json = next_chunk("JSON");
  if (!json) fail("it is a GLB that does not start with a JSON chunk");
  // Some exporters pad the JSON with zeros, where the format asks for spaces.
  return {json->slice(0, json->text().find_last_not_of('\0') + 1), next_chunk({"BIN\0", 4})};
}

}  // namespace

bool is_lfs_pointer(const Blob& file) { return file.text().starts_with("version https://git-lfs"); }

Container split_container(const Blob& file) {
  std::string_view text = file.text();
  if (text.starts_with("glTF")) return split_glb(file);
  if (is_lfs_pointer(file)) fail("it ", lfs_pointer_cause);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    fail("it is UTF-16, and glTF requires UTF-8; save it as UTF-8");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) fail("it is empty");
  if (text[start] != '{') fail("it is not glTF: it starts with neither a JSON object nor a GLB header");
  return {file.slice(file.size() - text.size(), text.size()), {}};
}

}  // namespace viewer::gltf
