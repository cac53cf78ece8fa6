#!/bin/bash
# hashcat's own benchmark of bcrypt, which keeps a table for each work-item in local memory. Its self-test checks a hash.
# needs: hashcat
set -euo pipefail
# shellcheck source=tests/apps/hashcat.bash
. "$(dirname "$0")/hashcat.bash"
run_hashcat -b -m 3200 2>&1 | tee "$tmp/out" >&2
grep -q '^Speed.#1' "$tmp/out"
if grep -qi 'self-test failed' "$tmp/out"; then exit 1; fi
echo "hashcat ok: bcrypt"
