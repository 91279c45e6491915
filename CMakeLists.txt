cmake_minimum_required(VERSION 3.25)
project(fenceline VERSION 0.1.0 LANGUAGES CXX)

option(FENCELINE_LIFETIME_ONLY "Provide only fenceline::lifetime, which has no dependencies" OFF)
option(FENCELINE_BUILD_VIEWER "Build engine_viewer" ${PROJECT_IS_TOP_LEVEL})
option(FENCELINE_BUILD_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(FENCELINE_BUILD_BENCH "Build engine_bench" ${PROJECT_IS_TOP_LEVEL})
option(FENCELINE_TRACY "Link the Tracy client, which listens and broadcasts on the network" OFF)
set(FENCELINE_SANITIZE "" CACHE STRING "A value for -fsanitize")

include(GNUInstallDirs)
include(cmake/targets.cmake)

add_subdirectory(engine/lifetime)
if(NOT FENCELINE_LIFETIME_ONLY)
  include(cmake/shaders.cmake)
  add_subdirectory(engine/render)
  add_subdirectory(engine/vulkan)
  add_subdirectory(engine/metal)
endif()

if(FENCELINE_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

if(FENCELINE_BUILD_VIEWER AND EXISTS "${PROJECT_SOURCE_DIR}/viewer")
  add_subdirectory(viewer)
endif()

if(FENCELINE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
