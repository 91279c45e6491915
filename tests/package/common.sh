# shellcheck shell=bash
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# build_project SOURCE BINARY [CMAKE ARGUMENTS]
build_project() {
  cmake -G Ninja -S "$1" -B "$2" "${@:3}"
  cmake --build "$2"
}

# Writes a project that uses fenceline::lifetime, after the given line has brought it in.
write_lifetime_user() {
  mkdir "$1"
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(user LANGUAGES CXX)' "$2" 'add_executable(user main.cpp)' \
    'target_link_libraries(user PRIVATE fenceline::lifetime)' >"$1/CMakeLists.txt"
  printf '%s\n' '#include <fenceline/lifetime.hpp>' \
    'int main() { int status = 1; fenceline::DeletionQueue<> queue; queue.retire([&] { status = 0; }); queue.drain(); return status; }' \
    >"$1/main.cpp"
}

# Makes every search of CMake's for a library, a header or a package come back empty, outside the given folder.
only_find_in() {
  printf '%s\n' "-DCMAKE_FIND_ROOT_PATH=$1" -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY
}
