#!/bin/sh
# GoNB runs a bare "go get" before every cell, which takes up to seconds and wants the
# network. This puts it off until a build lacks a module.
case "$*" in
get | "get -t") exit 0 ;;
"build -o $GONB_TMP_DIR"* | "test -c -o $GONB_TMP_DIR"*) ;;
*) exec "$KERNELBOOK_GO" "$@" ;;
esac
output=$(GOGC=800 "$KERNELBOOK_GO" "$@" 2>&1) && exit
case "$output" in
*"no required module provides"* | *"missing go.sum entry"*) "$KERNELBOOK_GO" get -t && exec "$KERNELBOOK_GO" "$@" ;;
*": undefined: "*) printf '%s\n' "$output" "If a cell above declares what is undefined, run the notebook from the top first." >&2 ;;
*) printf '%s\n' "$output" >&2 ;;
esac
exit 1
