find_program(FENCELINE_GLSLC glslc HINTS "$ENV{VULKAN_SDK}/bin")
find_path(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.hpp11 HINTS "$ENV{VULKAN_SDK}/include")
if(NOT FENCELINE_GLSLC OR NOT SPIRV_HEADERS_INCLUDE_DIR)
  message(STATUS "fenceline::render needs glslc and SPIRV-Headers, so it is left out")
  return()
endif()

fenceline_library(render
  src/base/context.cpp
  src/base/diagnostics.cpp
  src/base/formats.cpp
  src/base/lock.cpp
  src/base/messages.cpp
  src/base/mutex.cpp
  src/shader/constants.cpp
  src/shader/declarations.cpp
  src/shader/module.cpp
  src/shader/parser.cpp
  src/shader/ports.cpp
  src/shader/reflection.cpp
  src/shader/stage_interface.cpp
  src/shader/variables.cpp
  src/timeline/deletions.cpp
  src/timeline/timelines.cpp
  src/memory/allocator.cpp
  src/memory/buffer_pool.cpp
  src/memory/frame_reserve.cpp
  src/memory/range_allocator.cpp
  src/memory/texture_cache.cpp
  src/resources/bindings.cpp
  src/resources/buffers.cpp
  src/resources/checks.cpp
  src/resources/group_builder.cpp
  src/resources/group_fit.cpp
  src/resources/group_forms.cpp
  src/resources/pipeline_cache.cpp
  src/resources/pipeline_checks.cpp
  src/resources/pipelines.cpp
  src/resources/resources.cpp
  src/resources/textures.cpp
  src/transfer/buffer_contents.cpp
  src/transfer/copy_queue.cpp
  src/transfer/direct_writes.cpp
  src/transfer/first_mips.cpp
  src/transfer/mip_filter.cpp
  src/transfer/mip_lender.cpp
  src/transfer/staging.cpp
  src/transfer/submitter.cpp
  src/transfer/texture_contents.cpp
  src/transfer/upload_set.cpp
  src/transfer/upload_sets.cpp
  src/transfer/uploader.cpp
  src/record/copy_encoder.cpp
  src/record/deferred_draws.cpp
  src/record/dispatches.cpp
  src/record/draws.cpp
  src/record/input_checks.cpp
  src/record/lists.cpp
  src/record/open_run.cpp
  src/record/recording.cpp
  src/record/recordings.cpp
  src/record/render_encoder.cpp
  src/record/targets.cpp
  src/record/transient_buffers.cpp
  src/record/transient_groups.cpp
  src/record/transients.cpp
  src/record/uses.cpp
  src/schedule/blocker_watch.cpp
  src/schedule/frames.cpp
  src/schedule/merge_trial.cpp
  src/schedule/pressure.cpp
  src/schedule/reclaimer.cpp
  src/schedule/surfaces.cpp
  src/schedule/swapchains.cpp
  src/schedule/zones.cpp
  src/api/access.cpp
  src/api/commands.cpp
  src/api/core.cpp
  src/api/device.cpp
  src/api/draws.cpp
  src/api/frames.cpp
  src/api/passes.cpp
  src/api/readback.cpp
  src/api/reports.cpp
  src/api/resources.cpp)
target_include_directories(engine_render PRIVATE src)
target_include_directories(engine_render SYSTEM PUBLIC "$<BUILD_INTERFACE:${SPIRV_HEADERS_INCLUDE_DIR}>") # for the seam
# Left alone, GCC on x86 clears a struct of a hundred bytes with a string instruction, which is slow to start.
include(CheckCXXCompilerFlag)
set(clear_with_vectors -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign)
check_cxx_compiler_flag(${clear_with_vectors} FENCELINE_CAN_CLEAR_WITH_VECTORS)
if(FENCELINE_CAN_CLEAR_WITH_VECTORS)
  target_compile_options(engine_render PRIVATE ${clear_with_vectors})
endif()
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
