# Installed apart, and only by the ./dev commands that need them: linters, Clang, the profiler and the benchmark's peers.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-format=22
  - clangxx=22
  - compiler-rt=22
  - shellcheck=0.11
  - tree-sitter-cli=0.26
  - tree-sitter-swift=0.7
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - tracy-profiler-client=0.13
  - lz4-c=1.10
  - sdl3=3.4
  - wgpu-native=27
