# The examples, and Fenceline as other projects get it.
foreach(example IN ITEMS compute existing_engine hot_reload streaming triangle)
  add_subdirectory("${PROJECT_SOURCE_DIR}/examples/${example}" ${example})
  fenceline_add_test(example_${example} ${example} --headless)
  set_tests_properties(example_${example} PROPERTIES FAIL_REGULAR_EXPRESSION "fenceline:|VUID")
endforeach()
fenceline_add_test(example_existing_engine_broken_on_purpose existing_engine --destroy-early)
set_tests_properties(example_existing_engine_broken_on_purpose PROPERTIES PASS_REGULAR_EXPRESSION "VUID-vkDestroyBuffer-buffer-00922")

if(FENCELINE_SANITIZE OR NOT LINUX)
  return()
endif()
fenceline_add_test(set_up "${CMAKE_CURRENT_SOURCE_DIR}/set_up_test.sh" "${PROJECT_SOURCE_DIR}")
fenceline_add_test(includes "${CMAKE_CURRENT_SOURCE_DIR}/includes_test.sh" "${PROJECT_SOURCE_DIR}")
if(TARGET engine_bench)
  fenceline_add_test(bench_pictures engine_bench --frames 1 --warm-up 2 --runs 1
                     --workloads draw_list,buffers,buffers_staged,textures,empty,gltf,dispatches,bloom,ui
                     --subjects raw,fenceline --json "${CMAKE_CURRENT_BINARY_DIR}/bench.json")
endif()
if(TARGET engine_viewer)
  fenceline_add_test(package "${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh" "${PROJECT_BINARY_DIR}")
  fenceline_add_test(subproject "${CMAKE_CURRENT_SOURCE_DIR}/subproject_test.sh" "${PROJECT_SOURCE_DIR}")
  set_tests_properties(package subproject PROPERTIES LABELS slow)
endif()
