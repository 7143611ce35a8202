#!/bin/sh
# GoNB starts gopls in a process group of its own, which outlives a kernel that is
# killed. A watcher in that group clears up after the kernel, however it ends, and
# ends a kernel whose Jupyter is gone.
(
	trap '' TERM INT HUP
	while kill -0 "$KERNELBOOK_KERNEL"; do
		kill -0 "${JPY_PARENT_PID:-$KERNELBOOK_KERNEL}" || kill -9 "$KERNELBOOK_KERNEL"
		sleep 0.3
	done
	case "$TMPDIR" in */kb.??????) rm -rf "$TMPDIR" ;; esac
	kill -9 -$$
) </dev/null >/dev/null 2>&1 &
# A half-typed cell has no imports. This file, which no build sees, tells gopls which
# packages the usual names mean.
cat >kernelbook.go <<END
//go:build completion

package main

import (
	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

var _, _, _, _ = datasets.Iris, display.Show, kml.RBF, proof.Check
END
GOFLAGS="$GOFLAGS -tags=completion" exec "$KERNELBOOK_GOPLS" "$@"
