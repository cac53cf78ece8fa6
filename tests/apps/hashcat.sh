#!/bin/bash
# hashcat recovers a four-letter word from an MD5 digest that this script makes itself. Any arguments go to hashcat.
# needs: hashcat
set -euo pipefail
# shellcheck source=tests/apps/hashcat.bash
. "$(dirname "$0")/hashcat.bash"
digest=$(printf lamp | md5sum | cut -d' ' -f1)
run_hashcat -m 0 -a 3 -O --quiet --potfile-disable --restore-disable --logfile-disable "$@" \
  -o "$tmp/found" "$digest" '?l?l?l?l' >&2
[ "$(cat "$tmp/found")" = "$digest:lamp" ]
echo "hashcat ok: md5 lamp"
