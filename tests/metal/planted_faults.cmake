# Shows that the tests would catch a faulty backend. One program has copies of a few of the backend's files, with all the
# faults planted in them, and the variable PLANTED turns one on.

# plant(NAME FILE RIGHT WRONG OUTCOME) puts the expression WRONG in the place of RIGHT, and expects OUTCOME in the output.
macro(plant name file right wrong outcome)
  if(NOT DEFINED text_of_${file})
    file(READ "${metal}/src/${file}" text_of_${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${metal}/src/${file}")
    list(APPEND planted_files ${file})
  endif()
  string(FIND "${text_of_${file}}" "${right}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "The fault ${name} has lost its place: ${file} no longer has `${right}`")
  endif()
  string(REPLACE "${right}" "(planted(\"${name}\") ? ${wrong} : ${right})" text_of_${file} "${text_of_${file}}")
  fenceline_add_test(metal_catches_${name} "${CMAKE_COMMAND}" -E env PLANTED=${name} $<TARGET_FILE:metal_planted>
                     --gtest_filter=Metal.Draws*:Metal.Keeps*)
  set_tests_properties(metal_catches_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${outcome}")
endmacro()

plant(missing_pool timeline.cpp "queue_->commandBufferWithUnretainedReferences()"
      "on_bare_thread(&MTL::CommandQueue::commandBufferWithUnretainedReferences, queue_.get())" "Metal model: missing pool")
plant(over_release timeline.cpp "commands->commit()" "(commands->commit(), commands->release())" "Metal model: over-release")
plant(leak draws.cpp "pipeline.state.get()" "(pipeline.state->retain(), pipeline.state.get())" "Metal model: leak")
plant(early_release timeline.cpp "step.commands->status()" "MTL::CommandBufferStatusCompleted" "Metal model: early release")
plant(empty_slot draws.cpp "(encoder.*stage.set_sampler)(entry.sampler, slot.sampler)"
      "(encoder.*stage.set_sampler)(entry.sampler, slot.sampler + 1)" "Metal model: wrong slot")
plant(swapped_slots draws.cpp "(encoder.*stage.set_texture)(entry.texture, slot.index)"
      "(encoder.*stage.set_texture)(entry.texture, slot.index ^ 1)" "FAILED.*DrawsFromTheSlots")
plant(flipped_winding draws.cpp "pipeline.front" "MTL::Winding(1 - pipeline.front)" "FAILED.*DrawsFrontFaces")

add_executable(metal_planted)
foreach(file IN LISTS planted_files)
  file(GENERATE OUTPUT planted/${file} CONTENT "#include \"planted.hpp\"\n${text_of_${file}}")
  target_sources(metal_planted PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/planted/${file}")
endforeach()
target_include_directories(metal_planted PRIVATE . "${metal}/src")
target_link_libraries(metal_planted PRIVATE metal_backend_tests GTest::gtest_main)
fenceline_add_test(metal_catches_nothing_unplanted metal_planted --gtest_filter=Metal.Draws*:Metal.Keeps*)
