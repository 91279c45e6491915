find_package(SPIRV-Tools CONFIG REQUIRED)
find_library(SHADERC_LIBRARY NAMES shaderc_shared shaderc REQUIRED)

fenceline_test_program(shader_tests
  SOURCES forms.cpp fuzz_test.cpp scene.cpp shape.cpp shapes_test.cpp
  LIBRARIES render_helpers engine_vulkan SPIRV-Tools "${SHADERC_LIBRARY}")
target_precompile_headers(shader_tests REUSE_FROM render_helpers)
target_include_directories(shader_tests PRIVATE "${PROJECT_SOURCE_DIR}/engine/vulkan/src") # for the rewriter
if(TARGET metal_model)
  target_sources(shader_tests PRIVATE shapes_on_metal_test.cpp)
  target_link_libraries(shader_tests PRIVATE metal_model)
endif()
fenceline_add_long_test(shader_tests_at_length shader_tests *)
