#!/bin/bash
# clpeak's launch latency test: 20,000 short profiled launches. It checks no values, only that every call and timestamp works.
# needs: clpeak
set -euo pipefail
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT
${WRAP:-} clpeak -p 0 -d 0 --kernel-latency >"$tmp/out"
# clpeak exits 0 after an OpenCL error too, so the figure itself is the evidence.
awk '/Kernel launch latency/ && $5 + 0 > 0 && $5 + 0 < 1e6 { ok = 1 } END { exit !ok }' "$tmp/out" ||
  { cat "$tmp/out" >&2; exit 1; }
echo "clpeak ok: launch latency measured"
