// Every form of glTF that the loader takes, against values worked out from the specification.
#include <glm/geometric.hpp>

#include "loading.hpp"

namespace viewer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using Indices = std::vector<std::uint32_t>;

auto near(const Floats& expected) { return Pointwise(FloatNear(1e-4F), expected); }

/// The positions of the first mesh's vertices, in the world.
Floats positions(const Scene& scene) {
  Floats values;
  const Mesh& mesh = scene.meshes.at(0);
  for (const Instance& instance : mesh.instances) {
    for (const Vertex& vertex : scene.vertex_arrays.at(mesh.primitives.at(0).vertices).vertices) {
      const glm::vec4 point = instance.transform * glm::vec4(vertex.position, 1);
      values.insert(values.end(), {point.x, point.y, point.z});
    }
  }
  return values;
}

const Floats square{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};

Model point(const Floats& position) {
  return Model().attribute("POSITION", "VEC3", position).set("primitive/mode", "0");
}

TEST(Loader, ReadsEachContainerWhateverTheFileIsCalled) {
  const Model model = Model::square();
  const Folder folder;
  folder.write("d\xc3\xa9j\xc3\xa0 vu/50%.bin", model.buffer());
  for (const std::string& file :
       {model.glb(), model.glb() + "trailing", model.gltf(), "\xef\xbb\xbf\r\n" + model.gltf(),
        model.gltf("d%C3%A9j%C3%A0%20vu/50%25.bin"), model.gltf("d\xc3\xa9j\xc3\xa0 vu/50%.bin"),
        model.gltf(".\\d\xc3\xa9j\xc3\xa0 vu\\50%.bin")}) {
    for (const char* name : {"a.gltf", "A.GLB", "\xe2\x9d\xa4.txt"}) {
      const Scene scene = load_file(folder.write(name, file));
      EXPECT_THAT(positions(scene), near(square));
      EXPECT_EQ(scene.triangles(), 2U);
    }
  }
}

TEST(Loader, TakesNumbersHoweverTheyAreSpelled) {
  std::string file = Model::square().set("/accessors/0/count", "4.0").set("/extras", "\"huge\"").gltf();
  file.replace(file.find("\"huge\""), 6, "123456789012345678901234567890");
  EXPECT_THAT(positions(load_bytes(file)), near(square));
}

TEST(Loader, ReadsEachComponentTypePlainAndNormalised) {
  const auto read = [](fenceline::Bytes bytes, int type, bool normalized) {
    Model model;
    return positions(load(model.set("primitive/attributes/POSITION", model.accessor(bytes, type, "VEC3", normalized))));
  };
  const std::int8_t bytes[] = {-128, 127, 0};
  const std::int16_t shorts[] = {-32768, 32767, -16384};
  EXPECT_THAT(read(bytes, byte_type, false), near({-128, 127, 0}));
  EXPECT_THAT(read(bytes, byte_type, true), near({-1, 1, 0}));
  EXPECT_THAT(read(Octets{255, 51, 0}, unsigned_byte_type, false), near({255, 51, 0}));
  EXPECT_THAT(read(Octets{255, 51, 0}, unsigned_byte_type, true), near({1, 0.2, 0}));
  EXPECT_THAT(read(shorts, short_type, false), near({-32768, 32767, -16384}));
  EXPECT_THAT(read(shorts, short_type, true), near({-1, 1, -0.5}));
  EXPECT_THAT(read(Shorts{65535, 13107, 0}, unsigned_short_type, true), near({1, 0.2, 0}));
  EXPECT_THAT(read(Indices{70000, 1, 0}, unsigned_int_type, false), near({70000, 1, 0}));
}

TEST(Loader, ReadsInterleavedElementsWhoseLastStrideIsShort) {
  Model model = point({9, 1, 2, 3, 9, 9, 4, 5, 6});
  model.set("/bufferViews/0/byteStride", 20).set("/accessors/0/byteOffset", 4).set("/accessors/0/count", 2);
  EXPECT_THAT(positions(load(model)), near({1, 2, 3, 4, 5, 6}));
}

TEST(Loader, AppliesSparseValuesOverDataOrOverZeros) {
  Model model = point({1, 1, 1, 2, 2, 2});
  model.view(Octets{1});
  model.view(Floats{7, 8, 9});
  model.set("/accessors/0/sparse",
            R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}})");
  EXPECT_THAT(positions(load(model)), near({1, 1, 1, 7, 8, 9}));
  EXPECT_THAT(positions(load(model.set("/accessors/0/bufferView", "null"))), near({0, 0, 0, 7, 8, 9}));
}

TEST(Loader, TurnsEachModeIntoAList) {
  using fenceline::Topology;
  const auto read = [](int mode, bool indexed) {
    Model model = Model::square().set("primitive/mode", mode).set("primitive/indices", "null");
    if (indexed) model.set("primitive/indices", model.accessor(Octets{3, 2, 1, 0}, unsigned_byte_type, "SCALAR"));
    const Scene scene = load(model);
    const Primitive& primitive = scene.meshes.at(0).primitives.at(0);
    return std::pair(primitive.topology,
                     primitive.indices ? scene.index_arrays.at(*primitive.indices).indices : Indices());
  };
  EXPECT_EQ(read(0, false), std::pair(Topology::points, Indices()));
  EXPECT_EQ(read(1, true), std::pair(Topology::lines, Indices{3, 2, 1, 0}));
  EXPECT_EQ(read(2, false), std::pair(Topology::lines, Indices{0, 1, 1, 2, 2, 3, 3, 0}));
  EXPECT_EQ(read(3, true), std::pair(Topology::lines, Indices{3, 2, 2, 1, 1, 0}));
  EXPECT_EQ(read(4, false), std::pair(Topology::triangles, Indices()));
  EXPECT_EQ(read(5, false), std::pair(Topology::triangles, Indices{0, 1, 2, 1, 3, 2}));
  EXPECT_EQ(read(6, true), std::pair(Topology::triangles, Indices{2, 1, 3, 1, 0, 3}));
}

TEST(Loader, ComposesTransformsAndNoticesMirrors) {
  Model model = point({1, 0, 0});
  model.set("/nodes", R"([{"children": [1], "matrix": [1,0,0,0, 0,1,0,0, 0,0,-1,0, 0,0,5,1]},
      {"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 0.70710678, 0.70710678], "translation": [0, 1, 1]}])");
  const Scene scene = load(model);
  EXPECT_THAT(positions(scene), near({0, 3, 4}));
  EXPECT_TRUE(scene.meshes[0].instances[0].mirrored);
  EXPECT_FALSE(load(model.set("/nodes/1/scale/1", "-1")).meshes[0].instances[0].mirrored);
}

TEST(Loader, FlattensAHierarchyOfAnyDepth) {
  constexpr int depth = 30'000;
  std::string nodes = R"([{"mesh": 0})";
  for (int child = 0; child < depth; ++child)
    nodes += join(R"(,{"translation": [1, 0, 0], "children": [)", child, "]}");
  Model model = point({0, 0, 0});
  EXPECT_THAT(positions(load(model.set("/nodes", nodes + ']').set("/scenes/0/nodes/0", depth))), near({depth, 0, 0}));
}

TEST(Loader, ShowsTheDefaultSceneOrTheFirstOrNone) {
  Model model = point({0, 0, 0});
  model.set("/nodes/1", R"({"mesh": 0, "translation": [1, 0, 0]})").set("/scenes/1", R"({"nodes": [1]})");
  EXPECT_THAT(positions(load(model.set("/scene", 1))), near({1, 0, 0}));
  EXPECT_THAT(positions(load(model.set("/scene", "null"))), near({0, 0, 0}));
  EXPECT_TRUE(load(model.set("/scenes", "null")).meshes.empty());
  EXPECT_TRUE(load_bytes(R"({"asset": {"version": "2.1"}})").meshes.empty());
}

TEST(Loader, MorphsWithTheNodesWeightsOrElseTheMeshs) {
  Model model = point({1, 0, 0});
  model.set("primitive/targets/0/POSITION", model.accessor(Floats{0, 4, 0}, float_type, "VEC3"));
  model.set("primitive/targets/1/POSITION", model.accessor(Floats{0, 0, 4}, float_type, "VEC3"));
  EXPECT_THAT(positions(load(model)), near({1, 0, 0}));
  EXPECT_THAT(positions(load(model.set("/meshes/0/weights", "[0.5, 0.25]"))), near({1, 2, 1}));
  EXPECT_THAT(positions(load(model.set("/nodes/0/weights", "[0, -1]"))), near({1, 0, -4}));
}

TEST(Loader, SkinsByTheJointsAndNotByTheMeshsNode) {
  Model model = point({1, 0, 0});
  model.set("primitive/attributes/JOINTS_0", model.accessor(Octets{0, 9, 9, 9}, unsigned_byte_type, "VEC4"));
  model.set("primitive/attributes/JOINTS_1", model.accessor(Octets{1, 0, 0, 0}, unsigned_byte_type, "VEC4"));
  model.attribute("WEIGHTS_0", "VEC4", {0.25, 0, 0, 0}).attribute("WEIGHTS_1", "VEC4", {0.75, 0, 0, 0});
  const glm::mat4 inverse_bind[] = {glm::mat4(1), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -4, 1}};
  const std::span<const float> floats(&inverse_bind[0][0][0], 32);
  model.set("/skins/0/inverseBindMatrices", model.accessor(floats, float_type, "MAT4"))
      .set("/skins/0/joints", "[1, 2]");
  model.set("/nodes",
            R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 4, 0]}, {"scale": [5, 1, 1]}])");
  EXPECT_THAT(positions(load(model)), near({4, 1, -3}));
}

TEST(Loader, PlacesGpuInstancesInsideTheirNode) {
  Model model = point({1, 0, 0});
  const std::string attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/";
  model.set(attributes + "TRANSLATION", model.accessor(Floats{0, 1, 0, 0, 2, 0}, float_type, "VEC3"));
  model.set(attributes + "SCALE", model.accessor(Floats{1, 1, 1, -3, 1, 1}, float_type, "VEC3"));
  const Scene scene = load(model.set("/nodes/0/scale", "[1, 10, 1]"));
  EXPECT_THAT(positions(scene), near({1, 10, 0, -3, 20, 0}));
  EXPECT_TRUE(scene.meshes[0].instances[1].mirrored);
}

TEST(Loader, DecodesMeshoptAndDraco) {
  for (const Model& model : {meshopt_square(), draco_square()}) {
    const Scene scene = load(model);
    const std::vector<Vertex>& vertices = scene.vertex_arrays.at(0).vertices;
    const Indices& indices = scene.index_arrays.at(0).indices;
    ASSERT_EQ(indices.size(), 6U);
    for (std::size_t first = 0; first < 6; first += 3) {
      const auto corner = [&](std::size_t index) { return vertices.at(indices[first + index]).position; };
      EXPECT_EQ(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), glm::vec3(0, 0, 4));
    }
    EXPECT_EQ(scene.bounds().low, glm::vec3(-1, -1, 0));
  }
}

TEST(Loader, KeepsOneCopyOfWhatPrimitivesShare) {
  Model model = Model::square();
  model.set("/meshes/1", R"({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1}]})");
  const Scene scene = load(model.set("/nodes/0/children", "[1, 2]").set("/nodes/1/mesh", 1).set("/nodes/2/mesh", 1));
  EXPECT_EQ(scene.triangles(), 6U);
  EXPECT_EQ(scene.vertex_arrays.size(), 1U);
  EXPECT_EQ(scene.index_arrays.size(), 1U);
}

TEST(Loader, DecodesPngJpegAndWebp) {
  const Octets texels = flat(6, 0xc86432ff);
  std::string sloppy_jpeg = jpeg(3, 2, texels);
  sloppy_jpeg.insert(sloppy_jpeg.find("\xff\xdb"), "stray");  // earns a warning from libjpeg
  for (const std::string& file : {png(3, 2, texels), jpeg(3, 2, texels), sloppy_jpeg, webp(3, 2, texels)}) {
    Model model = Model::square();
    const Image image = load(model.set("material/emissiveTexture/index", model.texture(file))).images.at(0);
    EXPECT_EQ(image.size, (fenceline::Extent{3, 2}));
    const Blob decoded = image.decode();
    for (std::size_t index = 0; index < texels.size(); ++index) EXPECT_NEAR(decoded.data()[index], texels[index], 2);
  }
}

TEST(Loader, ReadsSamplersAndKeepsColourAndDataApart) {
  using fenceline::Filter;
  using fenceline::Wrap;
  Model model = Model::square();
  model.texture(png(1, 1, flat(1, 0)));
  model.set("/textures/0/sampler", "0")
      .set("material", R"({"normalTexture": {"index": 0}, "emissiveTexture": {"index": 0}})");
  const Scene scene =
      load(model.set("/samplers/0", R"({"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648})"));
  const auto& maps = scene.materials.at(0).maps;
  EXPECT_EQ(maps[normal_map]->sampler,
            (fenceline::Sampler{Filter::nearest, Filter::linear, Filter::nearest, Wrap::clamp, Wrap::mirror}));
  EXPECT_FALSE(scene.images.at(maps[normal_map]->image).srgb);
  EXPECT_TRUE(scene.images.at(maps[emissive_map]->image).srgb);
  EXPECT_TRUE(maps[normal_map]->mips);
  EXPECT_FALSE(load(model.set("/samplers/0/minFilter", 9729)).materials[0].maps[normal_map]->mips);
}

TEST(Loader, SaysWhatItLeavesOut) {
  Model model = Model::square();
  model.set("/extensionsRequired", R"(["KHR_lights_punctual"])").set("material/emissiveTexture/index", "0");
  EXPECT_THAT(load(model.set("/textures/0/extensions/KHR_texture_basisu/source", "0")).warnings,
              ElementsAre(HasSubstr("a texture is left out"), HasSubstr("KHR_lights_punctual")));
}

TEST(Loader, KeepsNamesAsHarmlessText) {
  const Scene scene = load(Model::square().set("/meshes/0/name", R"("%s ## \u2764 \u001b[2J\n\u009b")"));
  EXPECT_EQ(scene.vertex_arrays.at(0).name, "%s ## \xe2\x9d\xa4 \\x1b[2J\\x0a\\xc2\\x9b vertices");
}

}  // namespace
}  // namespace viewer::testing
