package lab

import (
	"context"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kernelbook/kernelbook/internal/tooling/assets"
)

var npmPackages = []string{"echarts@" + assets.EChartsVersion}

// setUpAssets installs ECharts. If that cannot be done, pages use a CDN.
func (e *Env) setUpAssets(ctx context.Context) error {
	dir := e.dir("assets", npmPackages...)
	_, err := exec.LookPath("npm")
	if err != nil && !ready(dir) {
		return nil
	}
	public := filepath.Join(dir, "kernelbook")
	err = e.ensure(dir, "Installing ECharts", func() error {
		return installAssets(ctx, dir, public)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		e.say("Live charts will load ECharts from a CDN, because %v", err)
		return nil
	}
	e.Assets = public
	return nil
}

// installAssets has npm install the packages in dir, copies the files that pages load
// into public, and removes the rest.
func installAssets(ctx context.Context, dir, public string) error {
	args := []string{
		"install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0",
	}
	args = append(args, npmPackages...)
	_, err := run(ctx, dir, nil, "npm", args...)
	if err != nil {
		return err
	}

	modules := filepath.Join(dir, "node_modules")
	echarts := filepath.Join(modules, "echarts", "dist")
	err = os.Mkdir(public, 0o755)
	if err != nil {
		return err
	}
	err = copyPinned(assets.ECharts, echarts, public)
	if err != nil {
		return err
	}
	return os.RemoveAll(modules)
}

// copyPinned copies an asset from one folder to another, if it has the hash that was pinned.
func copyPinned(asset assets.File, from, to string) error {
	data, err := os.ReadFile(filepath.Join(from, asset.Name))
	if err != nil {
		return err
	}
	sum := sha512.Sum384(data)
	integrity := "sha384-" + base64.StdEncoding.EncodeToString(sum[:])
	if integrity != asset.Integrity {
		return fmt.Errorf("%s is not the file that was pinned", asset.Name)
	}
	return os.WriteFile(filepath.Join(to, asset.Name), data, 0o644)
}
