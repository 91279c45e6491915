// Dear ImGui, 1.92 or later, on any backend: a renderer, and a panel that shows where memory has gone.
#pragma once

#include <fenceline/imgui/memory_panel.hpp>
#include <fenceline/imgui/renderer.hpp>
