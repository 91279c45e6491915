// Shaders and short-hands for any test that draws.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <fenceline/render.hpp>
#include <mutex>

namespace fenceline::test {

using Pixel = std::array<std::uint8_t, 4>;
using Words = std::vector<std::uint32_t>;
inline constexpr Pixel black{0, 0, 0, 255};
inline constexpr Pixel red{255, 0, 0, 255};
inline constexpr Pixel green{0, 255, 0, 255};
inline constexpr Pixel blue{0, 0, 255, 255};
inline constexpr Pixel white{255, 255, 255, 255};
Color color_of(Pixel pixel);

// Matches a pixel within rounding.
testing::Matcher<Pixel> is_near(Pixel expected, int tolerance = 1);

struct Quad {
  std::array<float, 4> corners{-1, -1, 1, 1};  // left, bottom, right, top
  Color color{0, 0, 0, 0};
  float depth = 0;
  float lod = 0;
};

struct Point {
  std::int32_t pixel = 0;
  std::int32_t instance_step = 0;
  std::uint32_t tag = 0;
};
// What a point wrote: its attribute, its vertex index, its instance index and its tag.
using Seen = std::array<std::uint32_t, 4>;

struct TestShaders {
  Shader add, color, invert, kinds, nudged, point_fragment, point_vertex, quad, sample, tagged, two_colors, two_streams,
      uniform;
};
extern const TestShaders shader;

// Collects a device's messages, from any thread.
class Messages {
 public:
  [[nodiscard]] std::function<void(const Message&)> callback();
  // Returns the messages so far, and forgets them.
  std::vector<std::string> take();

 private:
  std::mutex mutex_;
  std::vector<std::string> texts_;
};

// Short ways to make things and to see results. They abort with the cause if the engine refuses.
class Helpers {
 public:
  explicit Helpers(Device& test_device) : device(test_device) {}

  Buffer buffer(Usage usage, Bytes data, std::string_view name = {});
  Texture texture(const std::vector<Pixel>& texels, Extent size, std::string_view name = {});
  Texture target(Extent size, Format format = Format::rgba8_unorm, std::uint32_t samples = 1);
  // A 1x1 texture for tagged.frag.
  Texture tag_texture(std::uint32_t tag);
  Group group(const List<Binding>& bindings, std::string_view name = {});
  // For quad.vert, into rgba8_unorm unless the description says otherwise.
  Pipeline quad_pipeline(const Shader& fragment, RenderPipelineDesc desc = {});
  // For point.vert, into rgba32_uint.
  Pipeline point_pipeline(const Shader& fragment = shader.point_fragment, std::uint32_t stride = 4);
  Pipeline add_pipeline();

  // Records, and submits.
  Result<Ticket> try_run(const std::function<void(Commands&)>& record);
  void run(const std::function<void(Commands&)>& record) { try_run(record).value(); }
  Result<Ticket> try_dispatch(const Dispatch& dispatch);
  // Draws into a black target, and returns its pixels from the top left.
  std::vector<Pixel> paint(Extent size, const std::function<void(RenderPass&)>& record);
  // Draws points into a 64x64 target of zeros.
  std::vector<Seen> plot(const std::function<void(RenderPass&)>& record);

  template <class T = std::uint32_t>
  std::vector<T> contents(BufferHandle source) {
    return device.read(source).value().wait_as<T>().value();
  }
  template <class T = Pixel>
  std::vector<T> texels(TextureHandle source, const TextureRegion& region = {}) {
    return device.read(source, region).value().wait_as<T>().value();
  }

  Device& device;
};

// Enough like draws that the last of them are merged, where a backend merges.
inline constexpr std::uint32_t long_run = 24;

enum class Mode { fast, plain };

// The description of a device that validates, poisons, and reports to `messages`.
DeviceDesc test_desc(Mode mode, Messages& messages);

#define FENCELINE_IN_BOTH_MODES(Suite)                                        \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Mode::fast, Mode::plain), \
                           [](const auto& test) { return test.param == Mode::fast ? "fast" : "plain"; })

// A count or length: the second in the long run that `./dev test --all` adds.
template <class T>
T size_for_run(T usual, T in_the_long_run) {
  return std::getenv("FENCELINE_LONG_TESTS") != nullptr ? in_the_long_run : usual;
}

// 0, 1, 2... from `first`.
Words counting(std::size_t count, std::uint32_t first = 0);
// Bytes with no short period, so that a misplaced piece shows.
std::vector<std::uint8_t> noise(std::size_t count, std::uint32_t seed = 1);

}  // namespace fenceline::test
