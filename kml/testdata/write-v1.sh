#!/usr/bin/env bash
# Writes the contents of kml/testdata/v1 to a new folder, with the code of the first release.
# Compare the two folders to check where the files came from. Never copy one over the other.
set -euo pipefail
release=4242b3d
new=$(realpath -m "${1:?usage: write-v1.sh NEW-FOLDER}")
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git -C "$root" archive "$release" | tar -x -C "$work"
cp -r "$root/internal/fixture" "$work/internal/"
KERNELBOOK_CPU=go go -C "$work" run -trimpath ./internal/fixture/write kml/testdata/v1 "$new"
