option(FENCELINE_METAL "Build the Metal backend, which needs metal-cpp and SPIRV-Cross" ${APPLE})
set(METAL_CPP_DIR "${PROJECT_SOURCE_DIR}/third_party/metal-cpp" CACHE PATH "Where Apple's metal-cpp is unpacked")

# SPIRV-Cross has a package for each of its static libraries, and they do not find one another.
foreach(part IN ITEMS core glsl hlsl msl cpp reflect c)
  find_package(spirv_cross_${part} CONFIG QUIET)
endforeach()
if(TARGET spirv-cross-c)
  add_executable(fenceline_msl msl/main.cpp)
  add_executable(fenceline::msl ALIAS fenceline_msl)
  set_target_properties(fenceline_msl PROPERTIES EXPORT_NAME msl)
  target_include_directories(fenceline_msl PRIVATE ../render/include)
  target_link_libraries(fenceline_msl PRIVATE engine_lifetime spirv-cross-c spirv-cross-msl spirv-cross-glsl spirv-cross-core)
  if(PROJECT_IS_TOP_LEVEL)
    if(LINUX AND NOT FENCELINE_SANITIZE)
      target_link_options(fenceline_msl PRIVATE -static-libstdc++) # installed, it may meet an older one
    endif()
    install(TARGETS fenceline_msl EXPORT msl RUNTIME DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}")
    install(EXPORT msl NAMESPACE fenceline:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/fenceline")
  endif()
endif()

# The tests compile the same files against their model of Metal.
set(sources adapter backend bridge buffer command_list copies draws formats group implementation pipeline samplers shader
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

fenceline_library(metal ${sources})
target_include_directories(engine_metal INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
                           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/fenceline/metal>") # for <bridge.h>
if(PROJECT_IS_TOP_LEVEL)
  install(FILES bridge.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/fenceline/metal")
endif()
target_include_directories(engine_metal SYSTEM PUBLIC "$<BUILD_INTERFACE:${METAL_CPP_DIR}>")
target_link_libraries(engine_metal PUBLIC engine_render PRIVATE "-framework Foundation" "-framework Metal" "-framework QuartzCore")
