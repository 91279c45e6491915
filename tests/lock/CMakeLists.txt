fenceline_test_program(lock_tests SOURCES mutex_test.cpp LIBRARIES engine_render)
target_include_directories(lock_tests PRIVATE "${PROJECT_SOURCE_DIR}/engine/render/src")

if(LINUX AND NOT FENCELINE_SANITIZE)
  fenceline_add_test(arm_barrier "${CMAKE_CURRENT_SOURCE_DIR}/arm_barrier_test.sh" "${PROJECT_SOURCE_DIR}/engine/render/include")
  set_tests_properties(arm_barrier PROPERTIES SKIP_RETURN_CODE 77)
endif()
