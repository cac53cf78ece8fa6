# shellcheck shell=bash
# What the scripts for hashcat share: a scratch folder in $tmp, and a way to run it that leaves nothing elsewhere.
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT
cache=${APP_CACHE:-$tmp/cache}; mkdir -p "$cache"; cache=$(cd "$cache" && pwd)
# Moving XDG_CACHE_HOME must not move the cache of the driver with it.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache}
export XDG_CACHE_HOME=$cache XDG_DATA_HOME=$tmp/data HOME=$tmp
mkdir -p "$XDG_DATA_HOME"

run_hashcat() {
  ${WRAP:-} hashcat --force --hwmon-disable --backend-ignore-cuda --backend-ignore-hip -D 1,2 "$@" </dev/null
}
