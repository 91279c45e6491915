#!/usr/bin/env bash
# includes_test.sh SOURCE_DIR: the check of includes passes the engine, and refuses each kind of fault in a copy of it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
check=$1/tools/check_includes.sh
sources=$1/engine/render/src
"$check"

# expect_refusal FILE INCLUDED MESSAGE
expect_refusal() {
  rm -rf "$scratch/src"
  cp -R "$sources" "$scratch/src"
  echo "#include \"$2\"" >>"$scratch/src/$1"
  if "$check" "$scratch/src" 2>"$scratch/said"; then fail "$1 was allowed to include $2"; fi
  grep -q "$3" "$scratch/said" || fail "for $1 it said: $(cat "$scratch/said")"
}

expect_refusal memory/allocator.cpp schedule/pressure.hpp 'later folder'
expect_refusal transfer/upload_sets.cpp transfer/staging.hpp 'in a circle'
expect_refusal stray.cpp base/lock.hpp 'in none of the folders'
expect_refusal memory/allocator.cpp ../schedule/pressure.hpp 'by its path from'
