// Each broken file gets a sentence that names its cause.
#include <random>

#include "loading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace viewer::testing {
namespace {

using ::testing::HasSubstr;

template <class Load>
std::string cause_of(Load load) {
  try {
    for (const Image& image : load().images) image.decode();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "it was accepted";
}

std::string cause(const std::string& file, const gltf::Limits& limits = {}) {
  return cause_of([&] { return load_bytes(file, limits); });
}

Model textured(const std::string& image) {
  Model model = Model::square();
  return model.set("material/emissiveTexture/index", model.texture(image));
}

TEST(Refusal, NamesWhatAFileIsInstead) {
  EXPECT_THAT(cause(""), HasSubstr("empty"));
  EXPECT_THAT(cause("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"), HasSubstr("git lfs pull"));
  EXPECT_THAT(cause("<!DOCTYPE html>"), HasSubstr("not glTF"));
  EXPECT_THAT(cause(R"({"name": "package"})"), HasSubstr("not glTF"));
  EXPECT_THAT(cause("\xff\xfe{"), HasSubstr("UTF-16"));
  EXPECT_THAT(cause("{\"name\": \"caf\xe9\"}"), HasSubstr("not UTF-8"));
  EXPECT_THAT(cause(R"({"asset": {"version": "1.0"}, "nodes": {}})"), HasSubstr("needs glTF 1.0"));
  EXPECT_THAT(cause("{\"a\":" + std::string(100'000, '[') + std::string(100'000, ']') + '}'),
              HasSubstr("nested deeper"));
}

TEST(Refusal, SeesAFileCutShortAnywhere) {
  const std::string glb = Model::square().glb();
  const std::string text = Model::square().gltf();
  for (std::size_t size = 4; size < glb.size(); ++size) ASSERT_THAT(cause(glb.substr(0, size)), HasSubstr("cut short"));
  for (std::size_t size = 1; size < text.size(); ++size)
    ASSERT_THAT(cause(text.substr(0, size)), HasSubstr("cut short"));
}

TEST(Refusal, NamesThePlaceOfAWrongValue) {
  const char* cases[][3] = {
      {"/asset/minVersion", R"("2.1")", "needs glTF 2.1"},
      {"/extensionsRequired", R"(["KHR_texture_basisu"])", "KHR_texture_basisu (KTX2"},
      {"/extensionsRequired", R"(["X_\u001b"])", "extension X_\\x1b,"},
      {"/scene", "1", "scene is 1, which is out of range"},
      {"/nodes", "{}", "nodes must be an array"},
      {"/nodes/0/mesh", "-1", "nodes[0].mesh must be a whole number"},
      {"/nodes/0/scale", "[1, 2]", "nodes[0].scale must have 3 numbers"},
      {"/nodes/0/children", "[0]", "cycle"},
      {"/nodes", R"([{"children": [1]}, {"children": [2]}, {"children": [0]}])", "cycle"},
      {"/nodes", R"([{"children": [1, 1]}, {}])", "nodes[1] is listed as a child twice"},
      {"primitive/mode", "7", "meshes[0].primitives[0].mode must be from 0 to 6"},
      {"primitive/attributes/NORMAL", "2", "NORMAL cannot be an accessor of type VEC2"},
      {"/accessors/0/count", "null", "accessors[0].count is missing"},
      {"/accessors/0/count", "3", "has the index 3, which is out of range for 3 vertices"},
      {"/accessors/0/count", "1000000000", "accessors[0] is out of range"},
      {"/accessors/0/count", "4294967300", "past the limit"},
      {"/accessors/0/byteOffset", "4", "accessors[0] is out of range"},
      {"/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 100000000})", "elements without data"},
      {"/accessors/1/componentType", "5122", "accessors[1] must hold unsigned integers"},
      {"/accessors/1/componentType", "5124", "not a component type"},
      {"/accessors/0/sparse",
       R"({"count": 1, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0}})",
       "accessors[0].sparse.indices holds"},
      {"/bufferViews/0/byteStride", "8", "must be from 12 to 252"},
      {"/bufferViews/0/byteOffset", "9007199254740991", "bufferViews[0] is out of range"},
      {"/buffers/0/byteLength", "1000", "buffers[0] is cut short"},
      {"/buffers/0/uri", R"("data:;base64,@@@@")", "base64 is damaged"},
  };
  for (const auto& [pointer, json, expected] : cases) {
    EXPECT_THAT(cause(Model::square().set(pointer, json).glb()), HasSubstr(expected)) << pointer << " = " << json;
  }
}

TEST(Refusal, ChecksCompressedGeometry) {
  const std::string meshopt = "/bufferViews/0/extensions/EXT_meshopt_compression/";
  EXPECT_THAT(cause(meshopt_square().set(meshopt + "byteLength", 20).glb()), HasSubstr("is damaged"));
  EXPECT_THAT(cause(meshopt_square().set(meshopt + "byteStride", 13).glb()), HasSubstr("cannot have the mode"));
  EXPECT_THAT(cause(meshopt_square().set(meshopt + "filter", R"("QUATERNION")").glb()),
              HasSubstr("with a stride of 12"));
  EXPECT_THAT(cause(meshopt_square().set(meshopt + "count", "1e15").glb()), HasSubstr("past the limit"));
  EXPECT_THAT(cause(draco_square().set("/bufferViews/0/byteLength", 20).glb()), HasSubstr("is damaged"));
}

TEST(Refusal, ChecksImages) {
  Octets noise(std::size_t{64} * 64 * 4);
  std::ranges::generate(noise, std::minstd_rand(noise.size()));
  for (const std::string& file : {png(64, 64, noise), jpeg(64, 64, noise), webp(64, 64, noise)}) {
    EXPECT_THAT(cause(textured(file.substr(0, file.size() / 2)).glb()),
                HasSubstr("cannot decode the image \"image 0\""));
  }
  EXPECT_THAT(cause(textured("GIF89a").glb()), HasSubstr("not PNG, JPEG or WebP"));
  EXPECT_THAT(cause(textured(png(16385, 1, flat(16385, 0))).glb()),
              HasSubstr("16385x1, which is past the limit of 16384"));
}

TEST(Refusal, HoldsEachLimitExactly) {
  const std::string file = textured(png(2, 2, flat(4, 0))).glb();
  const std::pair<std::uint64_t gltf::Limits::*, std::uint64_t> needs[] = {
      {&gltf::Limits::file_bytes, file.size()},
      {&gltf::Limits::geometry_bytes, 4 * sizeof(Vertex) + 24},
      {&gltf::Limits::texture_bytes, 16},
      {&gltf::Limits::instances, 1},
      {&gltf::Limits::drawn_vertices, 6}};
  for (const auto& [limit, needed] : needs) {
    gltf::Limits limits;
    limits.*limit = needed;
    EXPECT_EQ(cause(file, limits), "it was accepted");
    limits.*limit = needed - 1;
    EXPECT_THAT(cause(file, limits), HasSubstr(join("past the limit of ", needed - 1)));
  }
  EXPECT_THAT(cause(file, {.json_bytes = 100}), HasSubstr("larger than the limit of 100"));
}

TEST(Refusal, ReadsOnlyRegularLocalFiles) {
  const Folder folder;
  folder.write("inner/pointer.bin", "version https://git-lfs.github.com/spec/v1\n");
  folder.write("short.bin", "1234");
  const auto with_uri = [&](const std::string& uri) {
    return cause_of([&] { return load_file(folder.write("model.gltf", Model::square().gltf(uri))); });
  };
  for (const char* uri :
       {"http://127.0.0.1/a.bin", "FILE:a.bin", "//127.0.0.1/a.bin", "%5c%5c127.0.0.1/a.bin", "short.bin%00"}) {
    EXPECT_THAT(with_uri(uri), HasSubstr("only local files are read"));
  }
  EXPECT_THAT(with_uri("gone.bin"), HasSubstr("gone.bin\": No such file"));
  EXPECT_THAT(with_uri("inner"), HasSubstr("it is a folder"));
  EXPECT_THAT(with_uri("inner/pointer.bin"), HasSubstr("pointer.bin\" is a Git LFS pointer"));
  EXPECT_THAT(with_uri("short.bin"), HasSubstr("short.bin has 4 of 92 bytes"));
}

TEST(Refusal, StopsWhenCancelled) {
  const Folder folder;
  Progress progress;
  progress.cancel();
  EXPECT_THAT(cause_of([&] { return gltf::load(folder.write("a.glb", Model::square().glb()), progress); }),
              HasSubstr("cancelled"));
}

/// A short, repeatable run of the fuzz target, which aborts on a scene that would be unsafe to draw.
TEST(Refusal, SurvivesChangedBytes) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  int accepted = 0;
  for (const Model& model : {textured(png(2, 2, flat(4, 0))), meshopt_square()}) {
    const std::string original = model.glb();
    for (int round = 0; round < 2000; ++round) {
      Octets file(original.begin(), original.end());
      std::uint8_t& byte = file[random() % file.size()];
      byte = std::isdigit(byte) ? '0' + random() % 10 : random();
      LLVMFuzzerTestOneInput(file.data(), file.size());
      accepted += cause({file.begin(), file.end()}) == "it was accepted";
    }
  }
  EXPECT_GT(accepted, 100);  // so the changes reach past the parser
  EXPECT_LT(accepted, 3000);
}

}  // namespace
}  // namespace viewer::testing
