find_package(imgui CONFIG REQUIRED)

fenceline_library(imgui callbacks.cpp memory_panel.cpp renderer.cpp)
target_link_libraries(engine_imgui PUBLIC fenceline::render imgui::imgui)
fenceline_add_shaders(engine_imgui NAMESPACE fenceline::imgui::shaders SOURCES shaders/imgui.vert shaders/imgui.frag)
