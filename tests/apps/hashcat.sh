#!/bin/bash
# hashcat recovers a four-letter word from an MD5 digest that this script makes itself.
# needs: hashcat
set -euo pipefail
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT
cache=${APP_CACHE:-$tmp/cache}; mkdir -p "$cache"; cache=$(cd "$cache" && pwd)
# Moving XDG_CACHE_HOME must not move the cache of the driver with it.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache}
export XDG_CACHE_HOME=$cache XDG_DATA_HOME=$tmp/data HOME=$tmp
mkdir -p "$XDG_DATA_HOME"
digest=$(printf lamp | md5sum | cut -d' ' -f1)
${WRAP:-} hashcat -m 0 -a 3 -O --force --quiet --potfile-disable --restore-disable --logfile-disable \
  --hwmon-disable --backend-ignore-cuda --backend-ignore-hip -D 1,2 \
  -o "$tmp/found" "$digest" '?l?l?l?l' >&2 </dev/null
[ "$(cat "$tmp/found")" = "$digest:lamp" ]
echo "hashcat ok: md5 lamp"
