#!/usr/bin/env bash
# The viewer without a display: its outputs, its exit statuses and its messages.
# shellcheck source=tests/viewer/common.sh
source "$(dirname "$0")/common.sh"
small=(--headless --size 64x48 --shading unlit --validate)
make_model nodes 1 square.glb

expect 2 '^engine_viewer: there is no option --shiny; see --help' engine_viewer square.glb --shiny
expect 2 '"b.glb" is a second model' engine_viewer a.glb b.glb
for size in 0x10 10 10x-1 99999x10 1e3x10; do
  expect 2 "--size must be WIDTHxHEIGHT with each from 1 to 16384, not \"$size\"" engine_viewer --size "$size"
done
expect 2 'from 1 to 4, not "5"' engine_viewer --frames-in-flight 5
expect 2 'one of fifo.mailbox.immediate' engine_viewer --present-mode vsync
expect 2 'six hexadecimal digits' engine_viewer --background red
expect 2 'from 1 to 179' engine_viewer --fov nan
for camera in 1,2,3 1,2,3,1,2,3 1,2,3,4,5,6,7 nan,0,0,0,0,0; do expect 2 'six numbers' engine_viewer --camera=$camera; done

expect 1 'cannot read "gone.glb": No such file' engine_viewer "${small[@]}" gone.glb
head -c 100 square.glb >short.glb
expect 1 'short.glb: it is cut short' engine_viewer "${small[@]}" short.glb
mkfifo pipe.glb
expect 1 'pipe.glb.*not a regular file' engine_viewer "${small[@]}" pipe.glb
expect 1 'gone/a.png.*folder does not exist' engine_viewer "${small[@]}" --screenshot gone/a.png
expect 1 'abacus' engine_viewer "${small[@]}" --device abacus
expect 1 'Vulkan driver' env VK_LOADER_DRIVERS_DISABLE='*' engine_viewer --headless --backend vulkan
[ "$(uname -s)" = Darwin ] || expect 1 'needs macOS; use --backend vulkan' engine_viewer --backend metal
[[ $(engine_viewer --list-devices) ]] || fail "no device is listed"

make_model textures 16 textures.glb
expect 1 'textures.glb: out of memory for .*limit is 48' engine_viewer "${small[@]}" textures.glb --memory-limit 48
for submits in 0 1 2 9; do
  expect 1 'lost' env SUBMITS_BEFORE_LOSS=$submits lost_device_viewer "${small[@]}" square.glb --frames 20 --churn 1
done

# Two triangles, with shadow, multisampling and HUD, reserve at most 64 MiB.
expect 0 '' engine_viewer square.glb --headless --size 400x300 --msaa 4 --frames 5 --validate --stats stats.json --screenshot a.png
[ "$(png_size a.png) $(figure frames stats.json) $(figure triangles stats.json)" = "400x300 5 2" ] || fail "$(<stats.json)"
[ "$(figure reserved_bytes stats.json)" -le $((64 << 20)) ] || fail "$(<stats.json)"

if [ "$(uname -s)" = Linux ]; then
  touch screenshot-1.png
  expect 0 'no display.*/screenshot-2.png' engine_viewer --size 64x48 --validate
  [[ $(png_size screenshot-2.png) = 64x48 && ! -s screenshot-1.png ]] || fail "the picture is in the wrong place"
fi
