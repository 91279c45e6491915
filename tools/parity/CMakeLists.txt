add_executable(engine_parity compare.cpp)
target_link_libraries(engine_parity PRIVATE "${FENCELINE_PNG_LIBRARY}" nlohmann_json::nlohmann_json)
target_compile_options(engine_parity PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
