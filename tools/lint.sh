# shellcheck shell=bash
# ./dev lint
activate_tools
cd "${root:?}" || exit
tools=$FENCELINE_TOOLS/bin

sources() { git ls-files -z --cached --others --exclude-standard "$@"; }
code=('*.cpp' '*.hpp' '*.c' '*.h')

if [ "${1:-}" = --fix ]; then
  sources "${code[@]}" | xargs -0 "$tools/clang-format" -i
  exit
fi

sources "${code[@]}" | xargs -0 "$tools/clang-format" --dry-run --Werror
sources dev .ci/run '*.sh' | xargs -0 "$tools/shellcheck" --external-sources
tools/check_includes.sh
install_test_packages
build release # clang-tidy needs the generated headers
mkdir -p build/lint # Clang cannot read GCC's precompiled headers or all its flags, and each file must stand without them
sed -E 's/ -Winvalid-pch -include .*cmake_pch\.hxx(\\")?//; s/ -mmemset-strategy=[^ ]*//' \
  build/release/compile_commands.json >build/lint/compile_commands.json
sources '*.cpp' '*.c' |
  xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "$tools/clang-tidy" -p build/lint --quiet \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-idirafter"$CONDA_PREFIX/include"
echo "lint: clean"
