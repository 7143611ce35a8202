package lab

import (
	"context"
	"path/filepath"

	"github.com/kernelbook/kernelbook/internal/tooling/assets"
	"github.com/kernelbook/kernelbook/internal/tooling/playground"
)

// PlaygroundScript builds the script of the playgrounds if need be, and returns its path.
func (e *Env) PlaygroundScript(ctx context.Context) (string, error) {
	dir := e.playgroundDir()
	name := filepath.Join(filepath.Base(assets.StaticDir), playground.ScriptName)
	err := e.ensureAlone(ctx, dir, "Compiling the playground", func() error {
		script, err := playground.Build(ctx, e.goBinary, e.library)
		if err != nil {
			return err
		}
		return writeFiles(dir, map[string]string{name: string(script)})
	})
	return filepath.Join(dir, name), err
}

// playgroundDir is laid out as Jupyter's static files are.
func (e *Env) playgroundDir() string { return e.dir("playground", e.library, e.goVersion) }
