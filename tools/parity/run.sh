#!/usr/bin/env bash
# run.sh PROGRAMS FOLDER [VIEWER ARGUMENTS] renders one scene through both backends into FOLDER, and compares the two.
set -euo pipefail
programs=$1 folder=$2
shift 2

metal_viewer=engine_viewer
if [ "$(uname -s)" != Darwin ]; then
  metal_viewer=engine_viewer_metal_model
  echo "parity: this is not a Mac, so the Metal backend runs on the tests' model of Metal, which draws through Vulkan."
fi

# render VIEWER BACKEND [ARGUMENTS]; the HUD shows times, and the default samples depend on the device.
render() {
  "$programs/$1" --headless --frames 1 --no-hud --msaa 4 "${@:3}" --backend "$2" \
    --screenshot "$folder/$2.png" --stats "$folder/$2.json"
}

mkdir -p "$folder"
rm -f "$folder"/{vulkan,metal,difference}.png "$folder"/{vulkan,metal,figures}.json
render engine_viewer vulkan "$@"
render "$metal_viewer" metal "$@"
"$programs/engine_parity" "$folder"
