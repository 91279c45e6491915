// Pixels, against values worked out from glTF's rules and from the formula in docs/viewer.md.
#include <glm/gtc/color_space.hpp>

#include "session.hpp"

namespace viewer::testing {
namespace {

using glm::dvec3;
using Pictures = Session;

glm::ivec3 encode(dvec3 linear) { return glm::round(glm::convertLinearToSRGB(linear) * 255.0); }

const std::string base_texture = "material/pbrMetallicRoughness/baseColorTexture";
const Octets four_colors{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};

Model with_four_colors() {
  Model model = Model::square();
  model.set(base_texture + "/index", model.texture(png(2, 2, four_colors)));
  return model.set("/textures/0/sampler", "0").set("/samplers/0/magFilter", 9728);
}

TEST_F(Pictures, UnlitIsFactorTimesTextureTimesVertexColour) {
  Model model = colored("[0.5, 1, 1, 1]");
  model.set(base_texture + "/index", model.texture(png(1, 1, flat(1, 0xff80ffff))));
  model.attribute("COLOR_0", "VEC3", {1, 1, 0.25, 1, 1, 0.25, 1, 1, 0.25, 1, 1, 0.25});
  options.background = 0x123456;
  const Picture picture = render(model);
  EXPECT_THAT(picture.at(32, 32), IsColor(glm::ivec3(188, 128, 137)));
  EXPECT_EQ(picture.at(15, 32), glm::ivec3(0x12, 0x34, 0x56));
}

TEST_F(Pictures, TexturesStartAtTheTopLeftAndFollowTheirSetAndTransform) {
  Model model = with_four_colors();
  const Picture plain = render(model);
  EXPECT_EQ(plain.at(24, 24), red);
  EXPECT_EQ(plain.at(40, 24), green);
  EXPECT_EQ(plain.at(24, 40), blue);

  model.attribute("TEXCOORD_1", "VEC2", {0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2}).set(base_texture + "/texCoord", 1);
  EXPECT_EQ(render(model).at(40, 40), red);
  // (0.2, 0.2) scales to (0.6, 0.2), turns to (0.2, -0.6) and moves to (0.7, 0.3).
  model.set(base_texture + "/extensions/KHR_texture_transform",
            R"({"scale": [3, 1], "rotation": 1.5708, "offset": [0.5, 0.9]})");
  EXPECT_EQ(render(model).at(24, 40), green);
}

TEST_F(Pictures, MipsAverageInLinearLight) {
  Octets stripes = flat(4, 0x000000ff);
  std::fill_n(stripes.begin(), 8, 255);
  Model model = Model::square();
  model.set(base_texture + "/index", model.texture(png(2, 2, stripes)));
  model.set(base_texture + "/extensions/KHR_texture_transform", R"({"scale": [128, 128], "offset": [0.25, 0.25]})");
  EXPECT_THAT(render(model).at(32, 32), IsColor(encode(dvec3(0.5))));
  EXPECT_THAT(render(model.set("/textures/0/sampler", "0").set("/samplers/0/minFilter", 9728)).at(32, 32),
              IsColor(white));
}

TEST_F(Pictures, MultisamplingBlendsEdges) {
  const Model model = Model::square().set("/nodes/0/translation", "[0.03125, 0, 0]");
  options.samples = 4;  // the square's edge runs through the middle of column 16
  EXPECT_THAT(render(model).at(16, 32), IsColor(encode(dvec3(0.5))));
}

TEST_F(Pictures, AlphaModes) {
  Model model = colored("[1, 1, 1, 0.25]");
  EXPECT_EQ(render(model).at(32, 32), white);
  EXPECT_THAT(render(model.set("material/alphaMode", R"("BLEND")")).at(32, 32), IsColor(encode(dvec3(0.25))));
  EXPECT_EQ(render(model.set("material/alphaMode", R"("MASK")")).at(32, 32), black);
  EXPECT_EQ(render(model.set("material/alphaCutoff", "0.25")).at(32, 32), white);
}

TEST_F(Pictures, BlendedSurfacesAreDrawnFromBackToFront) {
  Model model = colored("[1, 0, 0, 0.5]").set("material/alphaMode", R"("BLEND")");
  model.set("/materials/1", R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 0.5]}})");
  model.set("/meshes/1", R"({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 1}]})");
  model.set("/nodes/0/children", "[1]").set("/nodes/1", R"({"mesh": 1, "translation": [0, 0, -1]})");
  EXPECT_THAT(render(model).at(32, 32), IsColor(encode({0.5, 0.25, 0})));
}

TEST_F(Pictures, BackFacesAreCulledAndAMirrorKeepsTheFront) {
  Model model = Model::square();
  EXPECT_EQ(render(model.set("/nodes/0/scale", "[-1, 1, 1]")).at(32, 32), white);
  EXPECT_EQ(render(model.set("/nodes/0/scale", "[-1, 1, -1]")).at(32, 32), black);
  EXPECT_EQ(render(model.set("material/doubleSided", "true")).at(32, 32), white);
}

TEST_F(Pictures, AnEmptySceneShowsTheBackground) {
  options.background = 0x0000ff;
  options.camera.reset();
  options.shading = Shading::blinn_phong;
  EXPECT_EQ(render(Model().set("/scenes", "null")).at(32, 32), blue);
}

class BlinnPhong : public Session {
 protected:
  BlinnPhong() { options.shading = Shading::blinn_phong; }

  [[nodiscard]] Model model() const {
    return colored(join('[', base.r, ',', base.g, ',', base.b, ",1]"))
        .set("material/pbrMetallicRoughness/metallicFactor", join(metallic))
        .set("material/pbrMetallicRoughness/roughnessFactor", join(roughness));
  }
  [[nodiscard]] Model model_with_normal(glm::vec3 n) const {
    return model().attribute("NORMAL", "VEC3", {n.x, n.y, n.z, n.x, n.y, n.z, n.x, n.y, n.z, n.x, n.y, n.z});
  }

  /// The documented formula, at the point of the plane z = 0 that a pixel sees.
  [[nodiscard]] glm::ivec3 expected(int x, int y, dvec3 n, double sunlight = 1) const {
    const dvec3 v = glm::normalize(dvec3(0, 0, 2) - dvec3((x + 0.5) / 16 - 2, 2 - (y + 0.5) / 16, 0));
    const auto surroundings = [](dvec3 direction, double blur) {
      return glm::mix(dvec3(0.10, 0.085, 0.075),
                      dvec3(0.34, 0.42, 0.56) * (1 + (1 - blur) * (1.6 - 2.4 * std::abs(direction.y))),
                      std::clamp(0.5 + 0.5 * direction.y / (0.04 + 0.96 * blur), 0.0, 1.0));
    };
    const dvec3 diffuse = base * (1 - metallic);
    const dvec3 specular = glm::mix(dvec3(0.04), base, metallic);
    const double exponent = 2 / std::pow(roughness, 4) - 1;
    const double highlight = (exponent + 8) / 8 * std::pow(glm::dot(n, glm::normalize(sun + v)), exponent);
    const double grazing = std::pow(1 - glm::dot(n, v), 5) * (1 - roughness);
    const dvec3 light =
        dvec3(1.60, 1.42, 1.18) * sunlight * std::max(glm::dot(n, sun), 0.0) * (diffuse + specular * highlight) +
        diffuse * surroundings(n, 1) +
        glm::mix(specular, dvec3(1), grazing) * surroundings(glm::reflect(-v, n), roughness * roughness) + emissive;
    return encode(1.0 - glm::exp(-light));
  }
  void expect_square(const Model& model, dvec3 normal) {
    const Picture picture = render(model);
    for (int y = 18; y < 48; y += 4) {
      for (int x = 18; x < 48; x += 4) ASSERT_THAT(picture.at(x, y), IsColor(expected(x, y, normal))) << x << ' ' << y;
    }
  }

  const dvec3 sun = dvec3(-2, 6, 3) / 7.0;
  dvec3 base{0.6, 0.3, 0.1};
  double metallic = 0.25;
  double roughness = 0.5;
  dvec3 emissive{0};
};

TEST_F(BlinnPhong, MatchesTheFormulaAcrossAHighlight) {
  const dvec3 halfway = glm::normalize(sun + dvec3(0, 0, 1));
  ASSERT_GT(expected(32, 32, halfway).b, expected(46, 46, halfway).b + 20);
  expect_square(model_with_normal(halfway), halfway);
}

TEST_F(BlinnPhong, MissingNormalsGiveFlatShadingOnEitherSide) {
  expect_square(model(), {0, 0, 1});
  expect_square(model().set("/nodes/0/scale", "[-1, 1, -1]").set("material/doubleSided", "true"), {0, 0, 1});
}

TEST_F(BlinnPhong, NormalsFollowAMirroredAndStretchedNode) {
  expect_square(model_with_normal({0.6, 0, 0.8}).set("/nodes/0/scale", "[-2, 1, 1]"),
                glm::normalize(dvec3(-0.3, 0, 0.8)));
}

TEST_F(BlinnPhong, NormalMapsWorkWithAndWithoutTangents) {
  const dvec3 normal = glm::normalize(dvec3(0x50, 0xc0, 0xe0) / 127.5 - 1.0);
  Model model = model_with_normal({0, 0, 1});
  expect_square(model.set("material/normalTexture/index", model.texture(png(1, 1, flat(1, 0x50c0e0ff)))), normal);
  model.attribute("TANGENT", "VEC4", {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1});
  expect_square(model, {normal.y, normal.x, normal.z});
}

TEST_F(BlinnPhong, EmissiveAndMetallicRoughnessMapsScaleTheirFactors) {
  metallic = roughness = 1;
  Model model = this->model().set("material/emissiveFactor", "[0.5, 0.5, 1]");
  model.set("material/emissiveTexture/index", model.texture(png(1, 1, flat(1, 0x00ffbcff))));
  model.set("material/pbrMetallicRoughness/metallicRoughnessTexture/index",
            model.texture(png(1, 1, flat(1, 0xff9933ff))));
  emissive = {0, 0.5, 0.503};
  roughness = 0.6;
  metallic = 0.2;
  expect_square(model, {0, 0, 1});
}

TEST_F(BlinnPhong, ShadowsFallAwayFromTheSun) {
  // A small square, 1.4 towards the sun from (0.25, -0.5, 0), which pixel (36, 40) sees.
  Model scene = model().set("/nodes/0/children", "[1]");
  const Picture picture =
      render(scene.set("/nodes/1", R"({"mesh": 0, "scale": [0.2, 0.2, 1], "translation": [-0.15, 0.7, 0.6]})"));
  ASSERT_GT(expected(36, 40, {0, 0, 1}).r, expected(36, 40, {0, 0, 1}, 0).r + 20);
  EXPECT_THAT(picture.at(36, 40), IsColor(expected(36, 40, {0, 0, 1}, 0)));
  EXPECT_THAT(picture.at(26, 40), IsColor(expected(26, 40, {0, 0, 1})));
  EXPECT_THAT(picture.at(36, 30), IsColor(expected(36, 30, {0, 0, 1})));
}

TEST_F(Pictures, ChurnChangesNoPixelAtAnyFramesInFlight) {
  const Picture still = render(with_four_colors());
  for (std::uint32_t frames = 1; frames <= fenceline::max_frames_in_flight; ++frames) {
    device.set_frames_in_flight(frames);
    options.controls.churn = 3;
    start(with_four_colors());
    for (int frame = 1; frame < 10; ++frame) application->frame(0.01);
    EXPECT_EQ(application->shown().scene->replaced_resources(), 10U * 3 * 3);  // vertices, indices and a texture
    EXPECT_TRUE(picture().rgba.text() == still.rgba.text());
  }
}

}  // namespace
}  // namespace viewer::testing
