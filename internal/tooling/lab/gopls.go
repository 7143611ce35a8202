package lab

import (
	"context"
	"os"
	"path/filepath"
)

// goplsPath is where the kernel looks for gopls. The file is there only once it is whole.
func (e *Env) goplsPath() string { return filepath.Join(e.toolsDir("gopls"), "gopls") }

// BuildGopls builds the language server, which completes names. Cells run without it, so
// Prepare leaves it out. A kernel that is running already takes it up when it is built.
func (e *Env) BuildGopls(ctx context.Context) error {
	dir := e.toolsDir("gopls")
	return e.ensureAlone(ctx, dir, "Building gopls, which completes names", func() error {
		built := filepath.Join(dir, "built")
		if err := e.buildTools(ctx, "gopls", built); err != nil {
			return err
		}
		return os.Rename(filepath.Join(built, "gopls"), e.goplsPath())
	})
}

// buildGoplsMeanwhile starts BuildGopls, and returns a function that stops it and waits.
func (e *Env) buildGoplsMeanwhile(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		err := e.BuildGopls(ctx)
		if err != nil && ctx.Err() == nil {
			e.say("Tab will not complete names, because %v", err)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
