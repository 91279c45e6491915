cmake_minimum_required(VERSION 3.25)
project(streaming LANGUAGES CXX)

if(NOT TARGET fenceline::vulkan)
  find_package(fenceline REQUIRED COMPONENTS vulkan)
endif()
find_package(Threads REQUIRED)

add_executable(streaming main.cpp)
target_link_libraries(streaming PRIVATE fenceline::vulkan Threads::Threads)
fenceline_add_shaders(streaming SOURCES tile.vert tile.frag)
