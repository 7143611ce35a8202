package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/handouts"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

const (
	courseTitle  = "Kernel methods in Go"
	courseCredit = `The course follows two lectures: ` +
		`Hamid Beigy's "Kernel methods" (Sharif University of Technology, 2022) ` +
		`and Arindam Banerjee's "Kernel Methods" (CSci 5525, 2008).`
)

func writeHandouts(flags *flag.FlagSet) action {
	noPDF := flags.Bool("no-pdf", false, "write only the pages and the slides")
	keep := flags.Bool("keep", false, "keep the folder's earlier notebooks, and execute them again too")
	paper := flags.String("paper", "Letter", "the `size` of the PDFs' pages: A4 or Letter")
	title := flags.String("title", "", "the book's title")
	credit := flags.String("credit", "", "a `sentence` for the title page, such as the author's name")
	return func(ctx context.Context, args []string) (err error) {
		dir, paths := args[0], args[1:]
		if !strings.EqualFold(*paper, "A4") && !strings.EqualFold(*paper, "Letter") {
			return fmt.Errorf("there is no paper %q; give A4 or Letter", *paper)
		}
		if err := handouts.Claim(dir); err != nil {
			return err
		}
		if *keep {
			paths, err = handouts.WithEarlier(dir, paths)
			if err != nil {
				return err
			}
		}
		job := handouts.Job{Dir: dir, Title: *title, Credit: *credit, PDF: !*noPDF, Paper: *paper, Log: os.Stderr}
		if len(paths) == 0 && job.Title == "" {
			job.Title = courseTitle
		}
		if len(paths) == 0 && job.Credit == "" {
			job.Credit = courseCredit
		}
		if err := executeFor(ctx, &job, paths); err != nil {
			return err
		}
		if err := job.Write(ctx); err != nil {
			return err
		}
		fmt.Println("The handouts start at", filepath.Join(dir, "index.html"))
		return nil
	}
}

// executeFor gives a job its executed notebooks, and the tools of the environment.
func executeFor(ctx context.Context, job *handouts.Job, paths []string) error {
	env, paths, err := prepare(ctx, paths)
	if err != nil {
		return err
	}
	job.Paths = paths
	job.Assets = env.Assets
	job.Python = env.Python()
	job.Playground = env.PlaygroundScript
	job.Execute = func(ctx context.Context, path string, nb *notebook.Notebook) (*notebook.Notebook, error) {
		ran, _, err := env.ExecuteAs(ctx, path, nb) // the first run gave the warnings
		return ran, err
	}
	job.Packages, err = env.BookPackages(ctx)
	if err != nil {
		return err
	}
	job.Versions, err = env.Versions(ctx)
	if err != nil {
		return err
	}
	job.Started = time.Now()
	job.Notebooks, err = env.ExecuteAll(ctx, paths, false)
	return err
}
