#!/usr/bin/env bash
# 10,000 frames of churn are silent under validation, and end with no more memory than 500 do.
# shellcheck source=tests/viewer/common.sh
source "$(dirname "$0")/common.sh"

for frames in 500 10000; do
  expect 0 '' engine_viewer --headless --size 64x48 --msaa 1 --churn 4 --validate --frames $frames --stats $frames.json
done
[ "$(figure replaced_resources 10000.json)" = 120000 ] || fail "$(<10000.json)"
[ "$(figure reserved_bytes 10000.json)" -le "$(figure reserved_bytes 500.json)" ] || fail "$(cat 500.json 10000.json)"
