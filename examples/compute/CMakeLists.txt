cmake_minimum_required(VERSION 3.25)
project(compute LANGUAGES CXX)

if(NOT TARGET fenceline::vulkan)
  find_package(fenceline REQUIRED COMPONENTS vulkan)
endif()

add_executable(compute main.cpp)
target_link_libraries(compute PRIVATE fenceline::vulkan)
fenceline_add_shaders(compute SOURCES squares.comp)
