# Shows that tests would catch faulty code. One program has copies of a few files, with all the faults planted in them,
# and the variable PLANTED turns one on.

# plant(NAME FILE RIGHT WRONG OUTCOME) puts the expression WRONG in the place of RIGHT, in FILE of `planted_folder`, and
# expects OUTCOME in the output of `planted_program` for `planted_filter`.
macro(plant name file right wrong outcome)
  if(NOT DEFINED text_of_${file})
    file(READ "${planted_folder}/${file}" text_of_${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${planted_folder}/${file}")
    list(APPEND planted_files ${file})
  endif()
  string(FIND "${text_of_${file}}" "${right}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "The fault ${name} has lost its place: ${file} no longer has `${right}`")
  endif()
  string(REPLACE "${right}" "(planted(\"${name}\") ? ${wrong} : ${right})" text_of_${file} "${text_of_${file}}")
  fenceline_add_test(${planted_program}_${name} "${CMAKE_COMMAND}" -E env PLANTED=${name} $<TARGET_FILE:${planted_program}>
                     --gtest_filter=${planted_filter})
  set_tests_properties(${planted_program}_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${outcome}")
endmacro()

# Builds the program. Its copies take the place of the same files in the LIBRARIES that it links. SOURCES are the
# files that inline the planted headers.
function(add_planted_program)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  list(TRANSFORM arg_SOURCES PREPEND "${planted_folder}/")
  add_executable(${planted_program} ${arg_SOURCES})
  foreach(file IN LISTS planted_files)
    file(GENERATE OUTPUT planted/${file} CONTENT "#include \"planted.hpp\"\n${text_of_${file}}")
    target_sources(${planted_program} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/planted/${file}")
  endforeach()
  target_include_directories(${planted_program} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}"
                             "${CMAKE_CURRENT_BINARY_DIR}/planted" "${planted_folder}")
  target_link_libraries(${planted_program} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  fenceline_add_test(${planted_program}_nothing_unplanted ${planted_program} --gtest_filter=${planted_filter})
endfunction()
