fenceline_test_program(fake_gpu_tests
  SOURCES fake_gpu.cpp frame_loop_test.cpp memory_test.cpp merge_trial_test.cpp property_test.cpp surfaces_test.cpp
  LIBRARIES render_helpers)
target_include_directories(fake_gpu_tests PRIVATE "${PROJECT_SOURCE_DIR}/engine/render/src")
target_precompile_headers(fake_gpu_tests REUSE_FROM render_helpers)
fenceline_add_long_test(fake_gpu_million_steps fake_gpu_tests *Property*:*TwoQueues*)
