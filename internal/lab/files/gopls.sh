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
exec "$KERNELBOOK_GOPLS" "$@"
