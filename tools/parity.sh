# shellcheck shell=bash
# ./dev parity [VIEWER ARGUMENTS]
if [ "$(uname -s)" = Darwin ]; then
  build release engine_viewer engine_parity
else
  install_test_packages
  build release engine_viewer engine_viewer_metal_model engine_parity ||
    fail "parity could not be built; its model of Metal needs SPIRV-Cross (on Debian, libspirv-cross-c-shared-dev)"
fi
exec "${root:?}/tools/parity/run.sh" "$root/build/release/bin" "$root/build/parity" "$@"
