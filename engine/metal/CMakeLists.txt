option(FENCELINE_METAL "Build the Metal backend, which needs metal-cpp and SPIRV-Cross" ${APPLE})
set(METAL_CPP_DIR "${PROJECT_SOURCE_DIR}/third_party/metal-cpp" CACHE PATH "Where Apple's metal-cpp is unpacked")

include("${PROJECT_SOURCE_DIR}/cmake/spirv_cross.cmake")
set(spirv_cross spirv-cross-c spirv-cross-msl spirv-cross-glsl spirv-cross-core)
if(TARGET spirv-cross-c AND TARGET engine_render)
  add_library(msl_translator OBJECT src/translator.cpp)
  target_link_libraries(msl_translator PUBLIC engine_render ${spirv_cross})
  add_executable(fenceline_msl src/msl_check.cpp)
  add_executable(fenceline::msl ALIAS fenceline_msl)
  set_target_properties(fenceline_msl PROPERTIES EXPORT_NAME msl)
  target_link_libraries(fenceline_msl PRIVATE msl_translator)
  if(PROJECT_IS_TOP_LEVEL)
    if(LINUX AND NOT FENCELINE_SANITIZE)
      target_link_options(fenceline_msl PRIVATE -static-libstdc++) # installed, it may meet an older one
    endif()
    install(TARGETS fenceline_msl EXPORT msl RUNTIME DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}")
    install(EXPORT msl NAMESPACE fenceline:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/fenceline")
  endif()
endif()

# The tests compile the same files against their model of Metal.
set(sources adapter backend bridge buffer command_list copies draws features formats group implementation pipeline samplers shader
            swapchain texture timeline timers)
list(TRANSFORM sources REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/src/\\0.cpp")
set_property(GLOBAL PROPERTY FENCELINE_METAL_SOURCES ${sources})

if(NOT FENCELINE_METAL)
  return()
elseif(NOT EXISTS "${METAL_CPP_DIR}/Metal/Metal.hpp")
  message(FATAL_ERROR "The Metal backend needs metal-cpp. Download it from https://developer.apple.com/metal/cpp/ and "
                      "unpack it as ${METAL_CPP_DIR}, or set METAL_CPP_DIR, or set FENCELINE_METAL=OFF.")
elseif(NOT TARGET fenceline_msl)
  message(FATAL_ERROR "The Metal backend needs SPIRV-Cross. Run `brew install spirv-cross`, or set FENCELINE_METAL=OFF.")
endif()

fenceline_library(metal ${sources} $<TARGET_OBJECTS:msl_translator>)
target_include_directories(engine_metal INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
                           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/fenceline/metal>") # for <bridge.h>
if(PROJECT_IS_TOP_LEVEL)
  install(FILES bridge.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/fenceline/metal")
endif()
target_include_directories(engine_metal SYSTEM PUBLIC "$<BUILD_INTERFACE:${METAL_CPP_DIR}>")
target_link_libraries(engine_metal PUBLIC engine_render PRIVATE ${spirv_cross} "-framework Foundation" "-framework Metal" "-framework QuartzCore")
