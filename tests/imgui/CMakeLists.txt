fenceline_test_program(imgui_test SOURCES imgui_test.cpp LIBRARIES fenceline::imgui fenceline::vulkan)
