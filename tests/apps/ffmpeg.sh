#!/bin/bash
# FFmpeg's OpenCL filters (transpose, unsharp, avgblur, nlmeans) on image objects, compared with its CPU filters.
# needs: ffmpeg
set -euo pipefail
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT
source="testsrc2=size=100x76:rate=5:duration=0.6,format=yuv420p"
names=(transpose unsharp avgblur nlmeans)
device=(transpose_opencl=dir=clock unsharp_opencl avgblur_opencl=sizeX=2 nlmeans_opencl=s=4:p=3:r=5)
host=(transpose=dir=clock unsharp avgblur=sizeX=2 nlmeans=s=4:p=3:r=5)
on_device=() on_host=()
for i in "${!names[@]}"; do
  on_device+=(-vf "hwupload,${device[i]},hwdownload,format=yuv420p" "$tmp/${names[i]}-device.y4m")
  on_host+=(-vf "${host[i]}" "$tmp/${names[i]}-host.y4m")
done
${WRAP:-} ffmpeg -nostdin -v error -xerror -init_hw_device opencl=cl:0.0 -filter_hw_device cl \
  -f lavfi -i "$source" "${on_device[@]}"
ffmpeg -nostdin -v error -f lavfi -i "$source" "${on_host[@]}"
for name in "${names[@]}"; do
  psnr=$(ffmpeg -nostdin -i "$tmp/$name-device.y4m" -i "$tmp/$name-host.y4m" -lavfi psnr -f null - 2>&1 |
    sed -n 's/.*PSNR.* min:\([0-9inf]*\).*/\1/p')
  [ "$psnr" = inf ] || [ "$psnr" -ge 30 ] || { echo "$name: PSNR $psnr dB" >&2; exit 1; }
done
echo "ffmpeg ok: ${names[*]}"
