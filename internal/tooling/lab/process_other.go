//go:build !unix

package lab

import "os/exec"

func isolate(*exec.Cmd) {}
