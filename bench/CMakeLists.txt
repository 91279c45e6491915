find_package(Vulkan REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(engine_bench
  compare.cpp main.cpp report.cpp workload.cpp
  engine/calls.cpp engine/pacing.cpp engine/pipelines.cpp engine/scaling.cpp engine/stage.cpp
  frames/check.cpp frames/plan.cpp frames/suite.cpp
  frames/plans/chained.cpp frames/plans/dispatches.cpp frames/plans/forward.cpp frames/plans/props.cpp frames/plans/ui.cpp
  frames/players/fenceline.cpp frames/players/raw.cpp frames/players/raw_passes.cpp frames/players/raw_resources.cpp
  subjects/fenceline.cpp subjects/plain_commands.cpp subjects/plain_pipelines.cpp subjects/plain_vulkan.cpp subjects/raw.cpp)
target_link_libraries(engine_bench PRIVATE engine_vulkan CLI11::CLI11 nlohmann_json::nlohmann_json)
target_include_directories(engine_bench PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(engine_bench SYSTEM PRIVATE "${VMA_INCLUDE_DIR}")
fenceline_add_shaders(engine_bench VULKAN_ONLY
  SOURCES shaders/count.comp shaders/lit.frag shaders/lit.vert shaders/tag.frag shaders/tag.vert)
fenceline_precompile(engine_bench)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0> SKIP_PRECOMPILE_HEADERS ON)

# The same shaders, without the engine's include.
foreach(variant RAW SDL)
  foreach(shader tag.vert tag.frag)
    add_custom_command(
      OUTPUT ${shader}.${variant}.inc
      COMMAND "${FENCELINE_GLSLC}" -O -D${variant} -mfmt=num -o ${shader}.${variant}.inc "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}"
      DEPENDS shaders/${shader} shaders/constants.glsl
      VERBATIM)
    target_sources(engine_bench PRIVATE ${shader}.${variant}.inc)
  endforeach()
endforeach()

# Builds the shaders of the whole frames in one dialect. <NAMESPACE.hpp> then has each of them, and the list `all`.
function(add_frame_shaders namespace)
  set(files
    blur.frag caster.vert empty.frag fill.comp gbuffer.frag mesh.vert mesh_draw_block.vert mesh_instanced.vert screen.vert
    sunlight.frag surface.frag surface_draw_block.frag surface_material_block.frag three_lights.frag tone_map.frag
    tone_map_bloom.frag ui.frag ui.vert)
  list(TRANSFORM files PREPEND frames/shaders/ OUTPUT_VARIABLE sources)
  fenceline_add_shaders(engine_bench VULKAN_ONLY NAMESPACE ${namespace} DEFINES ${ARGN} SOURCES ${sources})
  list(TRANSFORM files REPLACE ".+" "#include <${namespace}/\\0.hpp>" OUTPUT_VARIABLE includes)
  list(JOIN includes "\n" includes)
  list(JOIN files ", " names)
  string(REPLACE "." "_" names "${names}")
  file(CONFIGURE OUTPUT ${namespace}.hpp CONTENT
       "#pragma once\n${includes}\nnamespace ${namespace} {\ninline constexpr fenceline::Shader all[] = {${names}};\n}\n")
endfunction()
add_frame_shaders(frame_shaders)

# A peer joins in where its package is installed.
function(add_peer name header library)
  string(TOUPPER ${name} upper)
  find_path(${upper}_INCLUDE_DIR ${header} HINTS "$ENV{FENCELINE_TOOLS}/include")
  find_library(${upper}_LIBRARY ${library} HINTS "$ENV{FENCELINE_TOOLS}/lib")
  if(${upper}_INCLUDE_DIR AND ${upper}_LIBRARY)
    target_sources(engine_bench PRIVATE subjects/${name}.cpp subjects/${name}_device.cpp
                   frames/players/${name}.cpp frames/players/${name}_resources.cpp)
    add_frame_shaders(${name}_shaders ${upper})
    target_include_directories(engine_bench SYSTEM PRIVATE "${${upper}_INCLUDE_DIR}")
    target_link_libraries(engine_bench PRIVATE "${${upper}_LIBRARY}")
    target_compile_definitions(engine_bench PRIVATE FENCELINE_BENCH_${upper})
  endif()
endfunction()
add_peer(sdl3 SDL3/SDL_gpu.h SDL3)
add_peer(wgpu webgpu.h wgpu_native)
