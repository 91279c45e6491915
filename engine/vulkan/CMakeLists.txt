find_package(Vulkan 1.3 QUIET)
find_path(VMA_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma HINTS ${Vulkan_INCLUDE_DIRS})
if(NOT Vulkan_FOUND OR NOT VMA_INCLUDE_DIR OR NOT TARGET engine_render)
  set(needs "fenceline::vulkan needs Vulkan 1.3 (${Vulkan_LIBRARY}), VMA (${VMA_INCLUDE_DIR}), glslc (${FENCELINE_GLSLC}) and SPIRV-Headers (${SPIRV_HEADERS_INCLUDE_DIR})")
  if(FENCELINE_BUILD_VIEWER OR FENCELINE_BUILD_TESTS OR FENCELINE_BUILD_BENCH)
    message(FATAL_ERROR "${needs}. Install them, or let ./dev do it.")
  endif()
  message(STATUS "${needs}, so it is left out")
  return()
endif()

fenceline_library(vulkan
  src/adapter.cpp
  src/allocator.cpp
  src/backend.cpp
  src/buffer.cpp
  src/command_list.cpp
  src/context.cpp
  src/copies.cpp
  src/descriptor_chain.cpp
  src/draws.cpp
  src/features.cpp
  src/formats.cpp
  src/group.cpp
  src/hazards.cpp
  src/instance.cpp
  src/lasting_sets.cpp
  src/layouts.cpp
  src/ordering.cpp
  src/pipeline.cpp
  src/pipeline_cache.cpp
  src/pipeline_state.cpp
  src/records.cpp
  src/requirements.cpp
  src/results.cpp
  src/samplers.cpp
  src/scatter.cpp
  src/surface.cpp
  src/swapchain.cpp
  src/texture.cpp
  src/texture_table.cpp
  src/vulkan.cpp
  src/rewrite/attributes.cpp
  src/rewrite/editor.cpp
  src/rewrite/plan.cpp
  src/rewrite/pointers.cpp
  src/rewrite/position.cpp
  src/rewrite/record_reads.cpp
  src/rewrite/rewrite.cpp
  src/rewrite/uniform_indices.cpp)
target_include_directories(engine_vulkan PRIVATE src)
fenceline_precompile(engine_vulkan)
target_link_libraries(engine_vulkan PUBLIC engine_render Vulkan::Vulkan)
target_include_directories(engine_vulkan SYSTEM PRIVATE "${VMA_INCLUDE_DIR}")
target_compile_definitions(engine_vulkan PRIVATE VK_ENABLE_BETA_EXTENSIONS) # for the portability subset

add_custom_command(
  OUTPUT scatter.comp.inc
  COMMAND "${FENCELINE_GLSLC}" --target-env=vulkan1.2 -O -mfmt=num -o scatter.comp.inc "${CMAKE_CURRENT_SOURCE_DIR}/shaders/scatter.comp"
  DEPENDS shaders/scatter.comp
  VERBATIM)
target_sources(engine_vulkan PRIVATE scatter.comp.inc)
target_include_directories(engine_vulkan PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
