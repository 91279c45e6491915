#!/usr/bin/env bash
# Holds the layers of engine/render/src, or of another folder like it: a file includes only its own folder and those
# before it, and no files depend on one another in a circle. A header and its source count as one.
set -euo pipefail
layers=(base shader timeline memory resources transfer record schedule api)
cd "${1:-$(dirname "$0")/../engine/render/src}"

rank_of() {
  for rank in "${!layers[@]}"; do
    if [ "${layers[rank]}" = "${1%%/*}" ]; then return; fi
  done
  echo "$1 is in none of the folders: ${layers[*]}" >&2
  exit 1
}

pairs=()
while read -r file; do
  rank_of "$file"
  own_rank=$rank
  while read -r included; do
    if [ ! -f "$included" ]; then
      echo "$file must include $included by its path from engine/render/src" >&2
      exit 1
    fi
    rank_of "$included"
    if [ "$rank" -gt "$own_rank" ]; then
      echo "$file includes $included, which is in a later folder" >&2
      exit 1
    fi
    pairs+=("${file%.*}" "${included%.*}")
  done < <(sed -n 's/^#include "\(.*\)".*/\1/p' "$file")
done < <(find . -name '*.?pp' | cut -c3-)

# Not every tsort fails on a circle, but each speaks of it.
circle=$(echo "${pairs[@]}" | tsort 2>&1 >/dev/null || true)
if [ -n "$circle" ]; then
  printf 'these files include one another in a circle:\n%s\n' "$circle" >&2
  exit 1
fi
