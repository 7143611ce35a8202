package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/grade"
	"github.com/kernelbook/kernelbook/internal/tooling/lab"
)

func markCopies(flags *flag.FlagSet) action {
	job := grade.Job{Log: os.Stderr}
	flags.StringVar(&job.Output, "o", "marks", "the `folder` to write; it must be new or empty")
	flags.StringVar(&job.Seed, "seed", "", "the seed of the draws, to repeat a marking; by default a new secret one")
	flags.DurationVar(&job.Time, "time", 20*time.Second, "how long each answer may run")
	flags.IntVar(&job.Memory, "memory", 1024, "how many `MiB` each answer may hold")
	flags.IntVar(&job.Jobs, "jobs", 0, "how many answers to mark at once; by default one for each core, up to 4")
	return func(ctx context.Context, args []string) error {
		job.Notebook, job.Submissions = args[0], args[1]
		class, err := job.Read()
		if err != nil {
			return err
		}
		env, err := lab.Prepare(ctx, false, os.Stderr)
		if err != nil {
			return err
		}
		goCommand, library := env.Toolchain()
		err = class.Mark(ctx, goCommand, library)
		if err != nil {
			return err
		}
		fmt.Println("The marks are in", filepath.Join(job.Output, grade.MarksName))
		fmt.Println("What is left to mark by hand is in", filepath.Join(job.Output, grade.ReportName))
		return nil
	}
}
