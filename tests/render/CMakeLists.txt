add_library(render_helpers STATIC helpers.cpp random_steps.cpp)
fenceline_add_shaders(render_helpers SOURCES
  shaders/add.comp shaders/color.frag shaders/invert.comp shaders/kinds.frag shaders/point.frag shaders/point.vert
  shaders/quad.vert shaders/sample.frag shaders/tagged.frag shaders/two_colors.frag shaders/two_streams.vert
  shaders/uniform.frag)
fenceline_precompile(render_helpers <gmock/gmock.h>)
target_link_libraries(render_helpers PUBLIC engine_render GTest::gmock)
target_include_directories(render_helpers PUBLIC "${PROJECT_SOURCE_DIR}/tests")

# One suite, written against the public API, that every backend must pass. A program that links it defines
# create_test_device.
add_library(render_suite OBJECT
  buffers_test.cpp compute_test.cpp draws_test.cpp frames_test.cpp lifetime_test.cpp misuse_test.cpp
  raster_test.cpp suite.cpp textures_test.cpp threads_test.cpp)
target_precompile_headers(render_suite REUSE_FROM render_helpers)
target_link_libraries(render_suite PUBLIC render_helpers)

fenceline_test_program(render_vulkan_tests SOURCES on_vulkan.cpp LIBRARIES render_suite engine_vulkan)
