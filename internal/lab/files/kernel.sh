#!/bin/sh
# Starts GoNB for Jupyter, which gives the connection file.
here=$(dirname "$0")
. "$here/settings"
export KERNELBOOK_GO KERNELBOOK_GOPLS KERNELBOOK_GOIMPORTS
export KERNELBOOK_KERNEL=$$
export PATH="$here:$PATH"
export GOFLAGS="-tags=$KERNELBOOK_TAGS $GOFLAGS -buildvcs=false -ldflags=-s -gcflags=-dwarf=false"
unset GOWORK GOOS GOARCH GOROOT
TMPDIR=$(mktemp -d "${TMPDIR:-/tmp}/kb.XXXXXX") || exit
export TMPDIR
exec "$KERNELBOOK_GONB" -kernel "$1" -go_work "$KERNELBOOK_LIBRARY" -stderrthreshold FATAL -logtostderr=false ${KERNELBOOK_BATCH:+-raw_error}
