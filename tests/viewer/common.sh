# shellcheck shell=bash
# For the scripts that run the viewer as a user does. Each takes the folder of the programs, and works in a scratch folder.
set -euo pipefail
PATH=$1:$PATH
scratch=$(mktemp -d)
cd "$scratch"
children=()
clean_up() {
  [ ${#children[@]} = 0 ] || kill "${children[@]}" 2>/dev/null || true
  rm -rf "$scratch"
}
trap clean_up EXIT
unset DISPLAY WAYLAND_DISPLAY
export XDG_RUNTIME_DIR=$scratch

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
  [ ! -s output ] || tail -n 20 output >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: the command exits so, and prints one line that matches; nothing if PATTERN is empty.
expect() {
  local status=0
  "${@:3}" >output 2>&1 || status=$?
  [ "$status" = "$1" ] || fail "exit status $status, not $1"
  if [ -z "$2" ]; then
    [ ! -s output ] || fail "it should have been silent"
  else
    [[ $(wc -l <output) -eq 1 && $(<output) =~ $2 ]] || fail "expected one line with: $2"
  fi
}

# figure KEY FILE: the first whole number of that name in a JSON file that the viewer wrote.
figure() { grep -m 1 "\"$1\":" "$2" | tr -dc 0-9; }

# png_size FILE prints WIDTHxHEIGHT.
png_size() { od -An -tu1 -j16 -N8 "$1" | awk '{ print $3 * 256 + $4 "x" $7 * 256 + $8 }'; }
