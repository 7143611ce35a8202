package lab

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/tooling/source"
)

// Tour is the notebook to start from, in the folder that [Course] returns.
const Tour = "notebooks/tour.ipynb"

// Course returns the folder that holds the course's "notebooks", and their paths in
// reading order. In a clone that is the clone. Anywhere else it is the current folder,
// into which it copies the files that are missing; it never replaces one.
func Course() (root string, paths []string, err error) {
	root, inClone := findClone()
	var shipped fs.FS = source.Files
	if inClone {
		shipped = os.DirFS(root)
	}
	for _, name := range courseFiles(shipped) {
		path := filepath.Join(root, name)
		if err := layOut(path, name); err != nil {
			return "", nil, fmt.Errorf("cannot lay the course out here: %w; start from a folder that you can write to", err)
		}
		if strings.HasSuffix(name, ".ipynb") {
			paths = append(paths, path)
		}
	}
	return root, paths, nil
}

// courseFiles lists the course's files in reading order.
func courseFiles(folder fs.FS) []string {
	var names []string
	for _, pattern := range []string{
		"README.md", "*.ipynb", "start/reading-order.ipynb", "start/go-*.ipynb",
		"beigy/*.ipynb", "banerjee/*.ipynb", "appendix/*.ipynb", "research/*.ipynb",
	} {
		found, _ := fs.Glob(folder, "notebooks/"+pattern) // the patterns are valid
		names = append(names, found...)
	}
	return names
}

// layOut copies one of the course's files to path, unless there is a file already.
func layOut(path, name string) error {
	if exists(path) {
		return nil
	}
	data, err := source.Files.ReadFile(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomicfile.Create(path, data); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// findClone returns the relative path of the clone that the current folder is in.
// Outside a clone it returns "." and false.
func findClone() (string, bool) {
	dir, _ := os.Getwd() // without it, no clone is found
	up := "."
	for dir != filepath.Dir(dir) {
		if isCloneRoot(dir) {
			return up, true
		}
		dir = filepath.Dir(dir)
		up = filepath.Join(up, "..")
	}
	return ".", false
}

// isCloneRoot reports whether dir holds the go.mod of this module, with any line ends.
func isCloneRoot(dir string) bool {
	mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return false
	}
	words := strings.Fields(string(mod))
	return len(words) >= 2 && words[0] == "module" && words[1] == "github.com/kernelbook/kernelbook"
}

// Locate returns the folder to serve and the notebook to open in it, for a folder, for
// a notebook, or with no argument for the course.
func Locate(args []string) (root, open string, err error) {
	if len(args) == 0 {
		if root, _, err = Course(); err == nil {
			root, err = filepath.Abs(root)
		}
		return root, Tour, err
	}
	info, err := os.Stat(args[0])
	if err != nil {
		return "", "", err
	}
	switch {
	case info.IsDir():
		root = args[0]
	case filepath.IsLocal(args[0]):
		root, open = ".", filepath.Clean(args[0])
	default:
		root, open = filepath.Split(args[0])
	}
	root, err = filepath.Abs(root)
	return root, open, err
}
