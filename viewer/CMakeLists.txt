foreach(package IN ITEMS CLI11 draco glfw3 glm libdeflate libjpeg-turbo meshoptimizer nlohmann_json simdjson simdutf WebP)
  find_package(${package} CONFIG REQUIRED GLOBAL)
endforeach()
find_package(Threads REQUIRED)
# FindPNG insists on zlib's development files, which a shared libpng does not need.
find_library(FENCELINE_PNG_LIBRARY NAMES png16 png REQUIRED)

# Scenes on the CPU: the glTF loader, the built-in scene and the camera.
add_library(viewer_scene STATIC
  gltf/accessor.cpp gltf/compression.cpp gltf/container.cpp gltf/document.cpp gltf/images.cpp gltf/json.cpp
  gltf/load.cpp gltf/materials.cpp gltf/nodes.cpp gltf/primitives.cpp gltf/uri.cpp gltf/vertices.cpp
  scene/built_in.cpp scene/camera.cpp scene/scene.cpp support/files.cpp support/parallel.cpp support/text.cpp)
fenceline_precompile(viewer_scene <filesystem> <glm/glm.hpp>)
target_include_directories(viewer_scene PUBLIC .)
target_link_libraries(viewer_scene
  PUBLIC fenceline::render glm::glm-header-only Threads::Threads
  PRIVATE draco::draco libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer "${FENCELINE_PNG_LIBRARY}"
          simdjson::simdjson simdutf::simdutf WebP::webp)

# The application, which knows no window system and no backend.
add_library(viewer_app STATIC
  app/application.cpp app/command_line.cpp app/diagnostics.cpp app/figures.cpp app/hud.cpp app/scene_loader.cpp
  app/screenshot.cpp render/churn.cpp render/gpu_scene.cpp render/pipelines.cpp render/scene_renderer.cpp)
fenceline_precompile(viewer_app <filesystem> <glm/glm.hpp>)
target_link_libraries(viewer_app
  PUBLIC viewer_scene fenceline::imgui
  PRIVATE CLI11::CLI11 libdeflate::libdeflate_shared nlohmann_json::nlohmann_json)
# These run once, and optimising their templates would take longer than any other file.
set_source_files_properties(app/command_line.cpp app/figures.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0> COMPILE_DEFINITIONS FENCELINE_VERSION="${PROJECT_VERSION}")
fenceline_add_shaders(viewer_app SOURCES
  shaders/backdrop.frag shaders/backdrop.vert shaders/cutout_shadow.frag shaders/lit.frag shaders/lit_cutout.frag
  shaders/mesh.vert shaders/plain.frag shaders/plain.vert shaders/shadow.vert shaders/unlit.frag)

# The GLFW window and viewer::run. An executable adds main, and the functions of shell/backend.hpp.
add_library(viewer_shell STATIC shell/run.cpp shell/window.cpp)
target_link_libraries(viewer_shell PUBLIC viewer_app glfw)
target_compile_definitions(viewer_shell PUBLIC GLFW_INCLUDE_NONE)

add_executable(engine_viewer main.cpp shell/backend.cpp)
target_link_libraries(engine_viewer PRIVATE viewer_shell fenceline::vulkan)
if(TARGET fenceline::metal)
  target_link_libraries(engine_viewer PRIVATE fenceline::metal)
  target_compile_definitions(engine_viewer PRIVATE VIEWER_HAS_METAL)
endif()
