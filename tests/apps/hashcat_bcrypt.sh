#!/bin/bash
# hashcat's own benchmark of bcrypt, which keeps a table for each work-item in local memory. Its self-test checks a hash.
# needs: hashcat
set -euo pipefail
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT
cache=${APP_CACHE:-$tmp/cache}; mkdir -p "$cache"; cache=$(cd "$cache" && pwd)
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache}
export XDG_CACHE_HOME=$cache XDG_DATA_HOME=$tmp/data HOME=$tmp
mkdir -p "$XDG_DATA_HOME"
${WRAP:-} hashcat -b -m 3200 --force --hwmon-disable --backend-ignore-cuda --backend-ignore-hip -D 1,2 \
  </dev/null 2>&1 | tee "$tmp/out" >&2
grep -q '^Speed.#1' "$tmp/out"
if grep -qi 'self-test failed' "$tmp/out"; then exit 1; fi
echo "hashcat ok: bcrypt"
