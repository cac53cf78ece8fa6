#!/bin/bash
# Piglit's OpenCL tests: API error codes, queries and reference counts, then kernels with known answers; one process each.
# needs: piglit
set -euo pipefail
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT
piglit=$(echo /usr/lib/*/piglit)
api=(build-program compile-program link-program create-kernel create-kernels-in-program create-program-with-source
     get-kernel-arg-info get-kernel-work-group-info get-mem-object-info get-program-build-info get-program-info
     retain_release-kernel retain_release-program retain_release-mem-object retain_release-context set-kernel-arg)
programs=(calls-struct global-offset local-memory negative-private-base-pointer program-scope-arrays pyrit-wpa-psk)
failed=0
check() {
  ${WRAP:-} "$@" >"$tmp/out" && grep -q '^PIGLIT: {"result": "pass"' "$tmp/out" && return
  { echo "failed: $*"; tail -n 8 "$tmp/out"; } >&2
  failed=1
}
for test in "${api[@]}"; do check "$piglit/bin/cl-api-$test"; done
for test in "${programs[@]}"; do check "$piglit/bin/cl-program-tester" "$piglit/tests/cl/program/execute/$test.cl"; done
[ $failed = 0 ]
echo "piglit ok: ${#api[@]} api tests, ${#programs[@]} programs"
