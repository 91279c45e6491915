add_library(viewer_test_models STATIC encoders.cpp model.cpp)
target_link_libraries(viewer_test_models
  PUBLIC viewer_scene
  PRIVATE draco::draco libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
          "${FENCELINE_PNG_LIBRARY}" simdutf::simdutf WebP::webp)
add_executable(make_model make_model.cpp)
target_link_libraries(make_model PRIVATE viewer_test_models)

fenceline_test_program(viewer_loader_test SOURCES fuzz_gltf.cpp loader_test.cpp refusal_test.cpp LIBRARIES viewer_test_models)
fenceline_test_program(viewer_application_test SOURCES application_test.cpp picture_test.cpp ../../viewer/shell/backend.cpp
                       LIBRARIES viewer_test_models viewer_shell fenceline::vulkan)

add_executable(lost_device_viewer ../../viewer/main.cpp lost_device_backend.cpp)
target_link_libraries(lost_device_viewer PRIVATE viewer_shell fenceline::vulkan)

set(scripts command_line soak)
find_program(FENCELINE_XVFB Xvfb)
find_program(FENCELINE_XDOTOOL xdotool)
find_program(FENCELINE_OPENBOX openbox)
if(FENCELINE_XVFB AND FENCELINE_XDOTOOL AND FENCELINE_OPENBOX)
  list(APPEND scripts window)
endif()
foreach(script IN LISTS scripts)
  fenceline_add_test(viewer_${script}_test "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh" "$<TARGET_FILE_DIR:engine_viewer>")
endforeach()
set_tests_properties(viewer_soak_test PROPERTIES LABELS slow)

if(FENCELINE_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(fuzz_gltf fuzz_gltf.cpp)
  target_link_libraries(fuzz_gltf PRIVATE viewer_scene)
  target_link_options(fuzz_gltf PRIVATE -fsanitize=fuzzer)
endif()
