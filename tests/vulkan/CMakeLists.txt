fenceline_test_program(vulkan_tests
  SOURCES faults_test.cpp frame_path_test.cpp interop_test.cpp late_gpu.cpp memory_test.cpp property_test.cpp shim.cpp
          swapchain_test.cpp
  LIBRARIES ordering_scripts render_helpers engine_vulkan)
target_sources(vulkan_tests PRIVATE acquire_test.cpp barriers_test.cpp hazards_test.cpp merging_test.cpp trace.cpp)
target_sources(vulkan_tests PRIVATE lock_test.cpp pipelines_test.cpp running_out_test.cpp)
fenceline_add_shaders(vulkan_tests VULKAN_ONLY SOURCES shaders/many_textures.comp shaders/shadow.frag shaders/sixteen_textures.frag
  shaders/clock.comp shaders/doubles.comp shaders/referring.frag shaders/unbounded.frag shaders/writing.vert
  shaders/fetching.frag shaders/first_textures.frag shaders/halves.frag shaders/lights.frag shaders/addressed.comp ../render/shaders/corners.vert ../render/shaders/stored.frag)
fenceline_add_shaders(vulkan_tests VULKAN_ONLY NAMESPACE reading DEFINES ONLY_READS SOURCES shaders/writing.vert)
fenceline_add_shaders(vulkan_tests VULKAN_ONLY NAMESPACE optimised OPTIONS -O SOURCES shaders/lights.frag)
fenceline_add_shaders(vulkan_tests VULKAN_ONLY NAMESPACE by_pixel DEFINES BY_PIXEL SOURCES shaders/lights.frag)
fenceline_add_shaders(vulkan_tests VULKAN_ONLY NAMESPACE optimised_by_pixel OPTIONS -O DEFINES BY_PIXEL SOURCES shaders/lights.frag)
target_precompile_headers(vulkan_tests REUSE_FROM render_helpers)
target_include_directories(vulkan_tests PRIVATE "${PROJECT_SOURCE_DIR}/engine/vulkan/src") # for its lists of functions
fenceline_add_long_test(vulkan_tests_at_length vulkan_tests *)
