# How Fenceline's own targets are compiled. None of it reaches a project that uses them.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

if(NOT MSVC)
  # Vulkan's structures are meant to be filled in part.
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>")
endif()
if(FENCELINE_SANITIZE)
  add_compile_options(-fsanitize=${FENCELINE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FENCELINE_SANITIZE})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

# Parsing the standard library is most of the cost of a source file, so a target with many does that once.
function(fenceline_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional>
                            <span> <string> <thread> <unordered_map> <variant> <vector> ${ARGN})
endfunction()

# fenceline_library(NAME [SOURCE...]) makes engine_NAME, exported as fenceline::NAME, with its headers in include/.
function(fenceline_library name)
  set(target engine_${name})
  if(ARGN)
    set(scope PUBLIC)
    add_library(${target} STATIC ${ARGN})
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    # Nothing throws, but what a user's callback throws has to unwind through the calls that it came from.
    if(name MATCHES "vulkan|metal")
      target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions>)
    endif()
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  add_library(fenceline::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} ${scope} cxx_std_20)
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                             "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  if(PROJECT_IS_TOP_LEVEL)
    # An export for each library lets find_package offer those whose dependencies are present.
    install(TARGETS ${target} EXPORT ${name})
    install(EXPORT ${name} NAMESPACE fenceline:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/fenceline")
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
endfunction()
