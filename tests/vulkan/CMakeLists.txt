fenceline_test_program(vulkan_tests
  SOURCES faults_test.cpp frame_path_test.cpp interop_test.cpp late_gpu.cpp memory_test.cpp property_test.cpp shim.cpp
          swapchain_test.cpp
  LIBRARIES render_helpers engine_vulkan)
target_sources(vulkan_tests PRIVATE lock_test.cpp running_out_test.cpp)
target_precompile_headers(vulkan_tests REUSE_FROM render_helpers)
target_include_directories(vulkan_tests PRIVATE "${PROJECT_SOURCE_DIR}/engine/vulkan/src") # for its lists of functions
fenceline_add_long_test(vulkan_tests_at_length vulkan_tests *)
