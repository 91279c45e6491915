#!/usr/bin/env bash
# set_up_test.sh SOURCE_DIR: runs ./dev where no conda is installed, against a folder that stands in for the release.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
cd "$scratch"

checkout="$scratch/a checkout (copy)"
mkdir -p "$checkout/tools" bin release
cp "$1/dev" "$1/environment.yml" "$checkout"
cp "$1/tools/environment.sh" "$checkout/tools"
for program in bash cat chmod curl cut dirname grep mkdir mv printenv rm sed sha256sum touch uname; do
  ln -s "$(command -v "$program")" bin
done

# shellcheck disable=SC2016 # the stand-in expands these
printf '%s\n' '#!/bin/sh' 'echo "$@" >>"$HOME/calls"' 'mkdir -p "$5"' >stand_in
for platform in linux-64 linux-aarch64; do
  cp stand_in "release/micromamba-$platform"
  sha256sum <stand_in | cut -d' ' -f1 >"release/micromamba-$platform.sha256"
done
dev() { env -i HOME="$scratch" PATH="$scratch/bin" FENCELINE_MICROMAMBA_URL="file://$scratch/$1" "$checkout/dev" "${@:2}"; }
refuses() {
  ! dev "$2" exec printenv 2>log || fail "$2 was accepted"
  grep -q "$1" log || fail "no word of '$1' in: $(cat log)"
  [[ ! -e calls && ! -e .cache/fenceline/micromamba ]] || fail "$2 was kept or run"
}

refuses 'could not download' missing
cp -r release tampered
echo 'echo changed' | tee -a tampered/micromamba-linux-64 tampered/micromamba-linux-aarch64
refuses 'does not match its checksum' tampered

[[ $(dev release exec printenv CONDA_PREFIX) == "$scratch/.cache/fenceline/"* ]] || fail "the environment is not active"
grep -q -- '--override-channels --channel conda-forge .*mesa-lavapipe=' calls || fail "wrong packages: $(cat calls)"
dev missing exec printenv >/dev/null
[ "$(wc -l <calls)" = 1 ] || fail "the environment was installed twice"

rm -r .cache calls
install stand_in bin/conda
dev missing exec printenv >/dev/null
[[ -e calls && ! -e .cache/fenceline/micromamba ]] || fail "conda on PATH was not used"
