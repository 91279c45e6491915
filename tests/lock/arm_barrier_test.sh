#!/usr/bin/env bash
# arm_barrier_test.sh INCLUDE_FOLDER fails unless publish_mapped_writes compiles to a barrier for Apple silicon.
set -euo pipefail
if [ -z "${FENCELINE_TOOLS:-}" ]; then
  echo "skipped: ./dev test --all installs Clang"
  exit 77
fi
"$FENCELINE_TOOLS/bin/clang++" --target=arm64-apple-macos14.0 -nostdinc -w -std=c++20 -O2 -S -o - -I "$1" -x c++ - <<'END' | grep -E 'dsb[[:space:]]+st'
#include <fenceline/seam/mapped_writes.hpp>
void write(int* mapped) { *mapped = 1, fenceline::seam::publish_mapped_writes(); }
END
