#!/usr/bin/env bash
# subproject_test.sh SOURCE_DIR: uses Fenceline through add_subdirectory, and through FetchContent from a git URL.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
cd "$scratch"

# A repository of the files as they stand, committed or not.
mkdir fenceline nowhere
(cd "$1" && git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T -) | tar -x -C fenceline
git -C fenceline init -q -b main
git -C fenceline add .
git -C fenceline -c user.name=test -c user.email=test@localhost commit -q -m "Add the sources"

write_lifetime_user lifetime 'add_subdirectory(../fenceline fenceline)'
mapfile -t nothing < <(only_find_in "$scratch/nowhere")
build_project lifetime lifetime/build "${nothing[@]}"
lifetime/build/user
[ -z "$(find lifetime/build -name '*.a')" ] || fail "a library that nobody links was built"

# With Clang where there is one, without exceptions, and with none of what the tests, the viewer and the benchmark need.
cp -r fenceline/examples/compute fetched
sed -i "s|^project(.*|&\ninclude(FetchContent)\nFetchContent_Declare(fenceline GIT_REPOSITORY file://$scratch/fenceline GIT_TAG main)\nFetchContent_MakeAvailable(fenceline)|" \
  fetched/CMakeLists.txt
build_project fetched fetched/build -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_CXX_FLAGS=-fno-exceptions \
  ${FENCELINE_TOOLS:+"-DCMAKE_CXX_COMPILER=$FENCELINE_TOOLS/bin/clang++"} \
  -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,glfw3,imgui,CLI11,simdjson,nlohmann_json}=ON
fetched/build/compute --headless
[ -z "$(find fetched/build -name 'engine_viewer*' -o -name 'engine_bench*' -o -name '*_tests*')" ] || fail "more than the libraries was built"
