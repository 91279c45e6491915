#!/usr/bin/env bash
# record.sh ENGINE_CAPTURE FILE PROGRAM [ARGUMENTS]
# Runs a program that has the Tracy client, and records it. Start this in a new network namespace.
set -euo pipefail
capture=$1 file=$2
shift 2

if [ "$(ip -o link show up | grep -cv ': lo:')" != 0 ]; then
  echo "record.sh: the Tracy client broadcasts, so this runs only in a network namespace with nothing but loopback" >&2
  exit 1
fi
ip link set lo up
TRACY_NO_EXIT=1 TRACY_NO_SYS_TRACE=1 TRACY_NO_INVARIANT_CHECK=1 TRACY_ONLY_LOCALHOST=1 TRACY_ONLY_IPV4=1 "$@" &
program=$!
trap 'kill "$program" 2>/dev/null || true' EXIT
until { exec 3<>/dev/tcp/127.0.0.1/8086; } 2>/dev/null; do
  kill -0 "$program"
  sleep 0.05
done
"$capture" record "$file" <&3 >&3
wait "$program"
