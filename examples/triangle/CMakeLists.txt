cmake_minimum_required(VERSION 3.25)
project(triangle LANGUAGES CXX)

if(NOT TARGET fenceline::vulkan)
  find_package(fenceline REQUIRED COMPONENTS vulkan)
endif()
find_package(glfw3 REQUIRED)

add_executable(triangle main.cpp)
target_link_libraries(triangle PRIVATE fenceline::vulkan glfw)
fenceline_add_shaders(triangle SOURCES triangle.vert triangle.frag)
