add_library(render_helpers STATIC draw_race.cpp helpers.cpp random_steps.cpp soak.cpp tagged_points.cpp)
fenceline_add_shaders(render_helpers SOURCES
  shaders/add.comp shaders/color.frag shaders/invert.comp shaders/kinds.frag shaders/nudged.vert shaders/point.frag shaders/point.vert
  shaders/quad.vert shaders/sample.frag shaders/second_stream.vert shaders/tagged.frag shaders/tagged_with_uniform.frag
  shaders/two_colors.frag shaders/two_streams.vert shaders/uniform.frag)
target_include_directories(render_helpers PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/render_helpers_shaders/shaders")
fenceline_precompile(render_helpers <gmock/gmock.h>)
target_link_libraries(render_helpers PUBLIC engine_render GTest::gmock)
target_include_directories(render_helpers PUBLIC "${PROJECT_SOURCE_DIR}/tests")

add_library(render_fixture STATIC suite.cpp)
target_precompile_headers(render_fixture REUSE_FROM render_helpers)
target_link_libraries(render_fixture PUBLIC render_helpers)

add_library(runs_tests OBJECT runs_test.cpp)
target_precompile_headers(runs_tests REUSE_FROM render_helpers)
target_link_libraries(runs_tests PUBLIC render_fixture)

add_library(ordering_scripts STATIC ordering/composer.cpp ordering/model.cpp ordering/player.cpp ordering/script.cpp)
fenceline_add_shaders(ordering_scripts SOURCES shaders/ordering.comp shaders/ordering.frag shaders/ordering.vert)
fenceline_add_shaders(ordering_scripts NAMESPACE wide DEFINES WIDE SOURCES shaders/ordering.frag shaders/ordering.vert)
fenceline_add_shaders(ordering_scripts NAMESPACE to_buffer DEFINES WIDE TO_BUFFER SOURCES shaders/ordering.frag)
fenceline_add_shaders(ordering_scripts NAMESPACE to_image DEFINES WIDE TO_IMAGE SOURCES shaders/ordering.comp shaders/ordering.frag)
target_precompile_headers(ordering_scripts REUSE_FROM render_helpers)
target_link_libraries(ordering_scripts PUBLIC render_helpers)

# One suite, written against the public API, that every backend must pass. A program that links it defines
# create_test_device.
add_library(render_suite OBJECT
  buffers_test.cpp callbacks_test.cpp compute_test.cpp contents_test.cpp draws_test.cpp frames_test.cpp
  lifetime_test.cpp limits_test.cpp mips_test.cpp misuse_test.cpp ordering_test.cpp raster_test.cpp shader_misuse_test.cpp
  shaders_test.cpp streams_test.cpp teardown_test.cpp textures_test.cpp threads_test.cpp transients_test.cpp)
fenceline_add_shaders(render_suite SOURCES
  shaders/length.comp shaders/matrices.comp shaders/other_type.frag shaders/prefix.frag shaders/swapped.frag
  shaders/arrays.frag shaders/counted.frag shaders/most_constants.frag shaders/narrow.frag shaders/packed.frag
  shaders/packed.vert shaders/placed.vert shaders/screen.vert shaders/special.comp
  shaders/corners.vert shaders/sharing.frag shaders/attribute.vert shaders/blocks.frag shaders/stored.frag)
fenceline_add_shaders(render_suite NAMESPACE old OPTIONS --target-spv=spv1.0 SOURCES shaders/stored.frag)
fenceline_add_shaders(render_suite NAMESPACE whole DEFINES WHOLE SOURCES shaders/attribute.vert)
fenceline_add_shaders(render_suite NAMESPACE matrix DEFINES MATRIX SOURCES shaders/attribute.vert)
fenceline_add_shaders(render_suite NAMESPACE second DEFINES ONLY_SECOND SOURCES shaders/blocks.frag)
fenceline_add_shaders(render_suite ENTRY shade DEFINES BLUE=0.6 INCLUDE_DIRECTORIES shaders/include SOURCES shaders/apart.frag.hlsl)
fenceline_add_shaders(render_suite NAMESPACE optimised OPTIONS -O SOURCES shaders/special.comp)
# One module with the entry points of three others.
find_program(SPIRV_LINK spirv-link REQUIRED)
set(stages render_suite_shaders/shaders/screen.vert.spv render_suite_shaders/shaders/narrow.frag.spv
           render_suite_shaders/shaders/apart.frag.hlsl.spv)
add_custom_command(OUTPUT linked.spv COMMAND "${SPIRV_LINK}" --target-env vulkan1.2 -o linked.spv ${stages} DEPENDS ${stages} VERBATIM)
fenceline_add_shaders(render_suite SOURCES "${CMAKE_CURRENT_BINARY_DIR}/linked.spv")
target_precompile_headers(render_suite REUSE_FROM render_helpers)
target_link_libraries(render_suite PUBLIC render_fixture ordering_scripts runs_tests INTERFACE $<TARGET_OBJECTS:runs_tests>)

add_library(on_vulkan OBJECT on_vulkan.cpp)
target_precompile_headers(on_vulkan REUSE_FROM render_helpers)
target_link_libraries(on_vulkan PUBLIC render_helpers engine_vulkan)
fenceline_test_program(render_vulkan_tests LIBRARIES render_suite on_vulkan)
fenceline_add_long_test(ordering_at_length render_vulkan_tests Ordering.*)

if(NOT FENCELINE_SANITIZE)
  include(planted_faults.cmake)
endif()
