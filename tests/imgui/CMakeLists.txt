add_library(imgui_suite OBJECT callbacks_test.cpp imgui_test.cpp targets_test.cpp)
target_link_libraries(imgui_suite PUBLIC fenceline::imgui GTest::gmock)

fenceline_test_program(imgui_test SOURCES on_vulkan.cpp LIBRARIES imgui_suite fenceline::vulkan)
if(TARGET metal_model)
  fenceline_test_program(imgui_metal_model_test SOURCES on_metal.cpp LIBRARIES imgui_suite metal_model)
endif()
