#!/usr/bin/env bash
# The viewer in a real window, under Xvfb and a window manager, with real mouse and key events.
# shellcheck source=tests/viewer/common.sh
source "$(dirname "$0")/common.sh"

# eventually COMMAND...
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    [ $SECONDS -lt $deadline ] || fail "never came true: $*"
    sleep 0.05
  done
}

Xvfb -displayfd 3 -screen 0 1024x768x24 -nolisten tcp -noreset 3>display 2>/dev/null &
children+=($!)
eventually test -s display
DISPLAY=:$(<display)
export DISPLAY
openbox >/dev/null 2>&1 &
children+=($!)
eventually xdotool get_desktop >/dev/null 2>&1

start() {
  : >output
  engine_viewer --validate --shading unlit --msaa 1 "$@" >>output 2>&1 &
  viewer=$!
  children+=("$viewer")
  eventually has_window
  xdotool windowactivate --sync "$window"
}
has_window() { window=$(xdotool search --onlyvisible --name '^model.glb - Fenceline$'); }

# Presses the screenshot key, and renames the file.
shoot() {
  local before
  before=$(grep -c wrote output || true)
  xdotool key s
  eventually wrote_more_than "$before"
  mv screenshot-1.png "$1"
}
wrote_more_than() { [ "$(grep -c wrote output)" -gt "$1" ]; }
looks_like() { shoot now.png && cmp -s now.png "$1"; }
differs_from() { ! looks_like "$1"; }
has_size() { shoot now.png && [ "$(png_size now.png)" = "$1" ]; }
drag() { xdotool mousemove --window "$window" "$2" "$3" mousedown "$1" mousemove --window "$window" "$4" "$5" mouseup "$1"; }

make_model nodes 1 model.glb
start model.glb --size 320x240 --no-hud --churn 1 --screenshot last.png
shoot home.png
[ "$(png_size home.png)" = 320x240 ] || fail "--size is not the window's"

# Frame-all undoes a pan and a zoom, but not an orbit.
drag 3 100 100 160 120
eventually differs_from home.png
xdotool key f
eventually looks_like home.png
xdotool click 5 click 5
eventually differs_from home.png
xdotool key f
eventually looks_like home.png
drag 1 100 100 130 110
xdotool key f
shoot turned.png
! cmp -s turned.png home.png || fail "the camera did not orbit"
xdotool key h
eventually differs_from turned.png
xdotool key h
eventually looks_like turned.png

# Saving swaps the scene, and a broken save shows its error.
make_model triangles 8 model.glb
eventually differs_from turned.png
echo "{" >model.glb
eventually grep -q 'model.glb: its JSON is cut short' output
make_model nodes 1 model.glb
eventually looks_like turned.png

for size in "500 200" "33 400" "640 480"; do
  # shellcheck disable=SC2086 # two words
  xdotool windowsize "$window" $size
  eventually has_size "${size/ /x}"
done
xdotool windowminimize --sync "$window" windowactivate --sync "$window"
eventually has_size 640x480
xdotool key alt+F4
wait "$viewer" || fail "closing the window gave exit status $?"
[ "$(png_size last.png)" = 640x480 ] || fail "the last frame was not written"
! grep -v 'wrote\|cut short' output || fail "it should have said nothing else"

# The HUD's controls: frames in flight, present mode, churn.
start model.glb --size 640x480 --stats stats.json
shoot first.png
xdotool mousemove --window "$window" 142 58 click 1
xdotool mousemove --window "$window" 60 78 click 1
for _ in 1 2 3 4 5 6; do shoot next.png; done # ImGui takes one event a frame
xdotool mousemove --window "$window" 60 134 click 1
for _ in 1 2 3; do shoot next.png; done
xdotool mousemove --window "$window" 50 98 click 1
for _ in 1 2 3 4; do shoot next.png; done
xdotool key Escape
wait "$viewer" || fail "Escape gave exit status $?"
[[ $(figure frames_in_flight stats.json) = 4 && $(figure replaced_resources stats.json) -gt 0 ]] || fail "$(<stats.json)"
grep -q '"present_mode": "immediate"' stats.json || fail "$(<stats.json)"
