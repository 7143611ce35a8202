//go:build unix && !linux

package lab

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}
