cmake_minimum_required(VERSION 3.25)
project(existing_engine LANGUAGES CXX)

if(NOT TARGET fenceline::lifetime)
  find_package(fenceline REQUIRED COMPONENTS lifetime)
endif()
find_package(Vulkan REQUIRED COMPONENTS glslc)

add_custom_command(
  OUTPUT append.comp.inc
  COMMAND Vulkan::glslc -mfmt=num -o append.comp.inc "${CMAKE_CURRENT_SOURCE_DIR}/append.comp"
  DEPENDS append.comp
  VERBATIM)
add_executable(existing_engine main.cpp gpu.cpp append.comp.inc)
target_include_directories(existing_engine PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(existing_engine PRIVATE fenceline::lifetime Vulkan::Vulkan)
