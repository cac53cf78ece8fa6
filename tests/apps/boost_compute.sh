#!/bin/bash
# Boost.Compute's generated kernels (transform, sort, scan, reduce), compared with the standard library.
# needs: g++ libboost-dev ocl-icd-opencl-dev
set -euo pipefail
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT
c++ -DCL_TARGET_OPENCL_VERSION=120 "$(dirname "$0")/boost_compute.cpp" -o "$tmp/boost_compute" -lOpenCL
${WRAP:-} "$tmp/boost_compute"
