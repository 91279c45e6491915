if(NOT TARGET fenceline::metal OR FENCELINE_SANITIZE)
  return()
endif()
include(CheckLanguage)
check_language(Swift)
if(NOT CMAKE_Swift_COMPILER)
  message(STATUS "No Swift compiler, so MetalShell is not built")
  return()
endif()
enable_language(Swift)

# The C++ side is a library of its own, so that the Swift linker meets nothing but the bridge's C functions.
add_library(viewer_bridge SHARED ../viewer/shell/bridged.cpp)
target_link_libraries(viewer_bridge PRIVATE viewer_app fenceline::metal)
target_link_options(viewer_bridge PRIVATE LINKER:-u,_engine_attach_layer) # nothing in it calls the bridge

add_executable(MetalShell MetalShell/main.swift MetalShell/MetalView.swift)
target_link_libraries(MetalShell PRIVATE viewer_bridge)
target_compile_options(MetalShell PRIVATE "SHELL:-import-objc-header \"${PROJECT_SOURCE_DIR}/engine/metal/bridge.h\"")
set_target_properties(MetalShell PROPERTIES Swift_LANGUAGE_VERSION 5 COMPILE_WARNING_AS_ERROR OFF)
