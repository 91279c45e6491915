# The shaders and the fixture, for any test that draws. Each program that links it defines create_test_device.
add_library(render_fixture OBJECT suite.cpp)
fenceline_add_shaders(render_fixture SOURCES
  shaders/add.comp shaders/color.frag shaders/invert.comp shaders/kinds.frag shaders/point.frag shaders/point.vert
  shaders/quad.vert shaders/sample.frag shaders/tagged.frag shaders/two_colors.frag shaders/two_streams.vert
  shaders/uniform.frag)
target_link_libraries(render_fixture PUBLIC engine_render GTest::gmock)
target_include_directories(render_fixture PUBLIC "${PROJECT_SOURCE_DIR}/tests")

# One suite, written against the public API, that every backend must pass.
add_library(render_suite OBJECT
  buffers_test.cpp compute_test.cpp draws_test.cpp frames_test.cpp lifetime_test.cpp misuse_test.cpp
  raster_test.cpp textures_test.cpp threads_test.cpp)
fenceline_precompile(render_suite <gmock/gmock.h>)
target_link_libraries(render_suite PUBLIC render_fixture)

fenceline_test_program(render_vulkan_tests SOURCES on_vulkan.cpp LIBRARIES render_suite render_fixture engine_vulkan)
