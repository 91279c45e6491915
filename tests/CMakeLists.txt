# fenceline_add_test(NAME COMMAND...) registers a test that runs with the sanitizers' settings.
function(fenceline_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set(support "${PROJECT_SOURCE_DIR}/tests/support")
  set(environment "LSAN_OPTIONS=suppressions='${support}/leaks.supp':print_suppressions=0"
                  "TSAN_OPTIONS=suppressions='${support}/races.supp':halt_on_error=1")
  if(FENCELINE_SANITIZE)
    # What a driver keeps in its globals looks leaked once it is unloaded, and has no name to suppress.
    list(APPEND environment VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1)
  endif()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endfunction()

# fenceline_test_program(NAME SOURCES ... LIBRARIES ...) builds a GoogleTest program, and registers it as one test.
function(fenceline_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  fenceline_add_test(${name} ${name} --gtest_brief=1)
endfunction()

# fenceline_add_long_test(NAME PROGRAM FILTER) runs some of a program's tests again at length, for `./dev test --all`.
function(fenceline_add_long_test name program filter)
  fenceline_add_test(${name} ${program} --gtest_brief=1 --gtest_filter=${filter})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT FENCELINE_LONG_TESTS=1)
  set_property(TEST ${name} PROPERTY LABELS slow)
endfunction()

include(support/plant.cmake)

# Optimising test bodies would double the build time. With one kind of relocation, programs and libraries can share a
# precompiled header.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_options("$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0;-fPIC>")
if(FENCELINE_SANITIZE)
  add_compile_definitions(FENCELINE_SANITIZED)
endif()

add_subdirectory(lifetime)
add_subdirectory(lock)
add_subdirectory(render)
add_subdirectory(fake)
add_subdirectory(vulkan)
add_subdirectory(metal)
add_subdirectory(shaders)

if(TARGET fenceline::imgui)
  add_subdirectory(imgui)
endif()
if(FENCELINE_BUILD_VIEWER)
  add_subdirectory(viewer)
endif()
add_subdirectory(docs)
add_subdirectory(package)
