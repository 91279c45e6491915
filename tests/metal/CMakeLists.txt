file(GLOB swift_files "${PROJECT_SOURCE_DIR}/metal-swift/MetalShell/*.swift")
set(metal "${PROJECT_SOURCE_DIR}/engine/metal")
if(LINUX AND NOT FENCELINE_SANITIZE)
  fenceline_add_test(swift_parses "${CMAKE_CURRENT_SOURCE_DIR}/parse_swift.sh" "${metal}/bridge.h" ${swift_files})
  set_tests_properties(swift_parses PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(NOT TARGET fenceline_msl)
  if(DEFINED ENV{CI})
    fenceline_add_test(ci_needs_spirv_cross_to_test_metal "${CMAKE_COMMAND}" -E false)
  endif()
  message(STATUS "No SPIRV-Cross, so the Metal backend is not tested")
  return()
endif()

# A shader that Metal cannot bind must fail the build, and say why.
function(refused_shader name message)
  add_library(refused_${name} OBJECT EXCLUDE_FROM_ALL)
  set_target_properties(refused_${name} PROPERTIES LINKER_LANGUAGE CXX)
  fenceline_add_shaders(refused_${name} SOURCES shaders/${name}.comp)
  fenceline_add_test(msl_refuses_${name} "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}"
                     --target "${CMAKE_CURRENT_BINARY_DIR}/refused_${name}_shaders/shaders/${name}.comp.spirv.inc")
  set_tests_properties(msl_refuses_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${name}.comp: error: .*cannot run on Metal: ${message}.*build stopped"
                                                      RESOURCE_LOCK build_folder)
endfunction()
if(CMAKE_GENERATOR STREQUAL Ninja AND NOT FENCELINE_SANITIZE)
  refused_shader(collision "\"first\" and \"second\" collide at set 0, binding 0")
  refused_shader(too_many_buffers "\"Target12\" is one buffer too many: on Metal, a stage can use 25")
  refused_shader(too_many_samplers "\"extra\" is one sampler too many: on Metal, a stage can use 16")
  refused_shader(image_atomic "[^ ]* needs a slot that the engine does not bind")
endif()

if(TARGET engine_metal)
  fenceline_test_program(render_metal_tests SOURCES on_metal.cpp LIBRARIES render_suite engine_metal)
endif()
if(NOT LINUX)
  return()
endif()

# The backend's own source, on the model.
get_property(backend_sources GLOBAL PROPERTY FENCELINE_METAL_SOURCES)
set(model_sources model/arguments.cpp model/blit.cpp model/device.cpp model/layer.cpp model/pipelines.cpp model/queue.cpp
                  model/render.cpp model/runtime.cpp)
add_library(metal_model STATIC ${backend_sources} ${model_sources})
if(FENCELINE_SANITIZE)
  # Two large files build several times as fast. Those left out need to be apart at link time.
  list(FILTER backend_sources EXCLUDE REGEX "/(bridge|implementation|shader)\\.cpp$")
  set_source_files_properties(${backend_sources} PROPERTIES UNITY_GROUP backend)
  set_source_files_properties(${model_sources} PROPERTIES UNITY_GROUP model)
  set_target_properties(metal_model PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()
target_include_directories(metal_model PUBLIC model "${metal}" "${metal}/include")
fenceline_precompile(metal_model <deque>)
target_link_libraries(metal_model PUBLIC engine_render engine_vulkan PRIVATE msl_translator)
# The model has to see calls on freed objects, to report them in its own words.
target_compile_options(metal_model PUBLIC -fno-sanitize=vptr)
set(compile_symbol _ZN9fenceline5metal7compileERN3MTL6DeviceERKNS_4seam5StageERKNS0_3MslE) # metal::compile; see model/pipelines.cpp
target_compile_options(metal_model PRIVATE -fno-exceptions)
target_compile_definitions(metal_model PRIVATE MODEL_COMPILE_SYMBOL="${compile_symbol}")
target_link_options(metal_model INTERFACE LINKER:--wrap=${compile_symbol})

fenceline_test_program(render_metal_model_tests SOURCES on_metal.cpp LIBRARIES render_suite metal_model)

add_library(metal_backend_tests OBJECT backend_test.cpp)
target_link_libraries(metal_backend_tests PUBLIC metal_model GTest::gmock)
fenceline_add_shaders(metal_backend_tests SOURCES shaders/slots.vert shaders/slots.frag shaders/lengths.comp)
fenceline_test_program(metal_tests SOURCES model_test.cpp LIBRARIES metal_backend_tests)

if(NOT FENCELINE_SANITIZE)
  include(planted_faults.cmake)
endif()

if(NOT FENCELINE_BUILD_VIEWER)
  return()
endif()
set(viewer "${PROJECT_SOURCE_DIR}/viewer")
add_executable(engine_viewer_metal_model "${viewer}/main.cpp" "${viewer}/shell/backend.cpp")
target_link_libraries(engine_viewer_metal_model PRIVATE viewer_shell metal_model)
target_compile_definitions(engine_viewer_metal_model PRIVATE VIEWER_HAS_METAL)

enable_language(C)
add_executable(bridge_test bridge_test.c bridge_probe.cpp "${viewer}/shell/bridged.cpp")
target_link_libraries(bridge_test PRIVATE viewer_app metal_model)
fenceline_add_test(bridge_test bridge_test)

fenceline_add_test(parity "${CMAKE_CURRENT_SOURCE_DIR}/parity_test.sh" "$<TARGET_FILE_DIR:engine_viewer>" "${CMAKE_CURRENT_BINARY_DIR}/parity")
