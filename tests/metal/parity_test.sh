#!/usr/bin/env bash
# parity_test.sh PROGRAMS FOLDER: the backends agree on the built-in scene, and the comparison can fail.
set -euo pipefail
programs=$1 folder=$2
small=(--size 320x180 --frames 3 --churn 2)

"$(dirname "$0")/../../tools/parity/run.sh" "$programs" "$folder" "${small[@]}" --validate
grep -q '"device": "Metal model' "$folder/figures.json"
test -s "$folder/difference.png"

"$programs/engine_viewer_metal_model" --headless --no-hud "${small[@]}" --fov 35.5 --screenshot "$folder/metal.png"
if "$programs/engine_parity" "$folder" >/dev/null; then
  echo "a picture with another field of view passed for the same"
  exit 1
fi
grep -q '"agree": false' "$folder/figures.json"
