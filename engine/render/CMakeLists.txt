find_program(FENCELINE_GLSLC glslc HINTS "$ENV{VULKAN_SDK}/bin")
if(NOT FENCELINE_GLSLC)
  message(STATUS "fenceline::render needs glslc, so it is left out")
  return()
endif()

fenceline_library(render
  src/buffer_pool.cpp
  src/buffers.cpp
  src/checks.cpp
  src/commands.cpp
  src/compute_pass.cpp
  src/copy_pass.cpp
  src/copy_queue.cpp
  src/deferred_draws.cpp
  src/device.cpp
  src/diagnostics.cpp
  src/direct_writes.cpp
  src/draws.cpp
  src/formats.cpp
  src/frame_reserve.cpp
  src/frames.cpp
  src/groups.cpp
  src/invocation.cpp
  src/memory.cpp
  src/mip_filter.cpp
  src/mips.cpp
  src/mutex.cpp
  src/pipelines.cpp
  src/pressure.cpp
  src/queues.cpp
  src/range_allocator.cpp
  src/readback.cpp
  src/reclaim.cpp
  src/recording.cpp
  src/reflection.cpp
  src/registry.cpp
  src/render_pass.cpp
  src/reports.cpp
  src/spirv.cpp
  src/staging.cpp
  src/stage_interface.cpp
  src/surfaces.cpp
  src/texture_cache.cpp
  src/textures.cpp
  src/uploads.cpp
  src/zones.cpp)
fenceline_precompile(engine_render)
find_package(Threads REQUIRED)
target_link_libraries(engine_render PUBLIC engine_lifetime PRIVATE Threads::Threads)
set_property(GLOBAL PROPERTY FENCELINE_SHADER_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/shaders")
fenceline_add_shaders(engine_render NAMESPACE fenceline::detail::shaders SOURCES shaders/mips.comp)

if(FENCELINE_TRACY)
  find_package(Tracy REQUIRED HINTS "$ENV{FENCELINE_TOOLS}")
  target_link_libraries(engine_render PRIVATE Tracy::TracyClient)
  target_compile_definitions(engine_render PRIVATE FENCELINE_TRACY)
endif()
