# shellcheck shell=bash
# ./dev profile [VIEWER ARGUMENTS]
unshare --map-root-user --net true 2>/dev/null ||
  fail "the Tracy client broadcasts, so profile needs a network namespace (unshare); elsewhere, run ./dev build profile and connect Tracy yourself"
activate_tools
install_test_packages
install_debian_packages iproute2
build profile engine_viewer engine_viewer_metal_model engine_capture

bin=${root:?}/build/profile/bin
for run in vulkan:engine_viewer:vulkan metal-model:engine_viewer_metal_model:metal; do
  IFS=: read -r name program backend <<<"$run"
  file=$root/build/profile/$name.json
  unshare --map-root-user --net "$root/tools/capture/record.sh" "$bin/engine_capture" "$file" \
    "$bin/$program" --backend "$backend" --headless --frames 100 --churn 4 --size 640x360 \
    --screenshot "$root/build/profile/$name.png" "$@"
  echo "$file"
  "$bin/engine_capture" check "$file"
done
