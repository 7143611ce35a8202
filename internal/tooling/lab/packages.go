package lab

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/assets"
)

// Python returns the environment's interpreter.
func (e *Env) Python() string { return e.python }

// BookPackages installs the npm packages that handouts are made with, and returns their folder.
// It returns "" if there is no Node.js to run them, or if they cannot be had.
func (e *Env) BookPackages(ctx context.Context) (string, error) {
	dir := e.dir("book", fmt.Sprint(assets.BookPackages))
	_, noNode := exec.LookPath("node")
	_, noNPM := exec.LookPath("npm")
	if noNode != nil || noNPM != nil && !ready(dir) {
		return "", nil
	}
	err := e.ensureAlone(ctx, dir, "Installing marked, MathJax and reveal.js", func() error {
		for _, p := range assets.BookPackages {
			if err := installPackage(ctx, p, dir); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		e.say("The handouts are made without those packages, because %v", err)
		return "", ctx.Err()
	}
	return dir, nil
}

// installPackage has npm fetch a package's archive, and unpacks the files to keep into dir.
func installPackage(ctx context.Context, p assets.Package, dir string) error {
	name, err := run(ctx, dir, nil, "npm", "pack", "--loglevel=error", "--ignore-scripts", "--fetch-retries=0", p.Name)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, name)
	archive, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	sum := sha512.Sum512(archive)
	if "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != p.Integrity {
		return fmt.Errorf("%s is not the package that was pinned", p.Name)
	}
	files, err := unpack(archive, p.Keep)
	if err != nil {
		return err
	}
	return errors.Join(writeFiles(dir, files), os.Remove(path))
}

// unpack returns the files to keep from an archive, by their new names.
func unpack(archive []byte, keep map[string]string) (map[string]string, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		for from, to := range keep {
			rest, matches := strings.CutPrefix(header.Name, "package/"+from)
			if !matches || rest != "" && !strings.HasSuffix(from, "/") || header.Typeflag != tar.TypeReg {
				continue
			}
			content, err := io.ReadAll(entries)
			if err != nil {
				return nil, err
			}
			files[to+rest] = string(content)
		}
	}
}
