#!/usr/bin/env bash
# parse_swift.sh BRIDGE SWIFT_FILE... fails unless the files parse, and call exactly what the bridge declares.
set -euo pipefail
bridge=$1
shift
if [ -z "${FENCELINE_TOOLS:-}" ]; then
  echo "skipped: ./dev test --all installs the Swift grammar"
  exit 77
fi

# The grammar is packaged as a Python module, which loads only beside Python's library.
grammar=("$FENCELINE_TOOLS"/lib/python3*/site-packages/tree_sitter_swift/_binding*.so)
parse() {
  LD_PRELOAD=$FENCELINE_TOOLS/lib/libpython3.so "$FENCELINE_TOOLS/bin/tree-sitter" parse --quiet \
    --lib-path "${grammar[0]}" --lang-name swift "$@"
}
parse "$@"
if parse <<<'func broken( {' >/dev/null 2>&1; then
  echo "the parser accepts anything"
  exit 1
fi

calls() { grep -ohE 'engine_[a-z_]+\(' "$@" | sort -u; }
diff <(calls "$bridge") <(calls "$@")
