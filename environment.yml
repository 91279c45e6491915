# What ./dev needs to build, run and test. A line marked [linux] is left out on other systems.
channels:
  - conda-forge
dependencies:
  - cxx-compiler=2.0 # [linux]
  - c-compiler=2.0 # [linux]
  - cmake=4.4
  - ninja=1.13
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - vulkan-validation-layers=1.4.341 # [linux]
  - mesa-lavapipe=26.2 # [linux]
  - vulkan-memory-allocator=3.3
  - shaderc=2026.3
  - spirv-headers=1.4.350
  - spirv-tools=2026.2
  - glfw=3.5
  - imgui=1.92.8
  - glm=1.0
  - cli11=2.7
  - nlohmann_json=3.12
  - simdjson=4.6
  - simdutf=8.2
  - libdeflate=1.26
  - libpng=1.6
  - libjpeg-turbo=3.2
  - libwebp-base=1.6
  - meshoptimizer=1.0
  - draco=1.5.7
  - gtest=1.17
