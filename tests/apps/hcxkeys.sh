#!/bin/bash
# hcxkeys derives WPA keys from passwords on the device; Python's PBKDF2 gives the right ones.
# needs: hcxkeys python3
set -euo pipefail
passwords=(correct-horse battery-staple 0123456789)
keys=$(printf '%s\n' "${passwords[@]}" | ${WRAP:-} wlangenpmkocl -e example)
for password in "${passwords[@]}"; do
  key=$(python3 -c "import hashlib; print(hashlib.pbkdf2_hmac('sha1', b'$password', b'example', 4096, 32).hex())")
  grep -q "$key" <<<"$keys"
done
echo "hcxkeys ok: ${#passwords[@]} keys"
