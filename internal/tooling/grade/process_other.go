//go:build !unix

package grade

import (
	"context"
	"os/exec"
)

// Notebooks do not run on these systems. This file only lets the command build there.

func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, args...)
}

func killGroup(cmd *exec.Cmd) error { return cmd.Process.Kill() }
