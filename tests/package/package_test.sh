#!/usr/bin/env bash
# package_test.sh BUILD_DIR: packs the build, unpacks it somewhere else, and uses it from there.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cpack -G TGZ --config "$1/CPackConfig.cmake" -B "$scratch/packed"
package="$scratch/moved here"
mkdir "$package"
tar -xzf "$scratch"/packed/fenceline-*.tar.gz -C "$package" --strip-components=1
cd "$scratch"

if ldd "$package/bin/engine_viewer" | grep -e 'not found' -e "${CONDA_PREFIX:-not found}"; then
  fail "the viewer needs libraries from outside its package"
fi
"$package/bin/engine_viewer" --headless --frames 1 --size 64x64 --screenshot shot.png
[ -s shot.png ] || fail "the viewer drew nothing"

for example in triangle compute; do
  build_project "$package/share/doc/fenceline/examples/$example" "$example" "-DCMAKE_PREFIX_PATH=$package"
  "$example/$example" --headless
  [[ $(cmake --build "$example") != *"Compiling shader"* ]] || fail "$example compiles unchanged shaders again"
done

write_lifetime_user lifetime 'find_package(fenceline 0.1 REQUIRED)'
mapfile -t nothing_else < <(only_find_in "$package")
build_project lifetime lifetime/build "-DCMAKE_PREFIX_PATH=$package" "${nothing_else[@]}"
lifetime/build/user

if cmake -S "$package/share/doc/fenceline/examples/compute" -B lacking "-DCMAKE_PREFIX_PATH=$package" "${nothing_else[@]}" >log 2>&1; then
  fail "fenceline::vulkan was offered without Vulkan"
fi
tr -s ' \n' ' ' <log | grep -q 'needs the package Vulkan' || fail "the missing package was not named: $(cat log)"
