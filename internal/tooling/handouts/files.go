package handouts

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// possiblePaths returns the texts in a code cell that may name a file: its strings, those of a
// list such as filepath.Join takes, and the words of its shell commands.
func possiblePaths(code string) []string {
	var paths, joined []string
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		switch kind {
		case token.STRING:
			text, _ := strconv.Unquote(literal) // a broken one names no file
			joined = append(joined, text)
			paths = append(paths, text, path.Join(joined...))
		case token.COMMA:
		default:
			joined = nil
		}
	}
	endsWord := func(r rune) bool { return strings.ContainsRune(" \t\r\n!\"'<>|;", r) }
	isScript := strings.HasPrefix(code, "%%bash") || strings.HasPrefix(code, "%%sh")
	for line := range strings.Lines(code) {
		if isScript || strings.HasPrefix(line, "!") {
			paths = append(paths, strings.FieldsFunc(line, endsWord)...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// copyDataFiles copies the files that a chapter's code names, unless the run itself wrote them.
func (c *chapter) copyDataFiles() {
	for _, cell := range c.cells {
		if cell.Type != notebook.CodeCell {
			continue
		}
		for _, name := range possiblePaths(string(cell.Source)) {
			info, err := os.Stat(c.resolve(name))
			if err != nil || !info.Mode().IsRegular() || c.wroteInRun(info) {
				continue
			}
			if isCommand := filepath.IsAbs(name) && info.Mode()&0o111 != 0; !isCommand {
				c.copyFile(cell.number, name)
			}
		}
	}
}

// wroteInRun reports whether a file has changed since the notebooks began to run. A date in the
// future is that of a wrong clock.
func (b *build) wroteInRun(file fs.FileInfo) bool {
	return file.ModTime().After(b.Started) && file.ModTime().Before(time.Now())
}

// resolve returns the path of a file that a chapter names.
func (c *chapter) resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(c.absolute), name)
}

// copyFile puts a file in the edition, where the chapter's page and notebook find it by the same
// name. If it cannot, it says why, and returns false.
func (c *chapter) copyFile(cell int, name string) bool {
	inRoot, err := filepath.Rel(c.root, c.resolve(name))
	if err != nil || !filepath.IsLocal(inRoot) || filepath.IsAbs(name) {
		c.warn(cell, "%s is not copied, because it is outside the notebooks' folder or is named by an absolute path", name)
		return false
	}
	inRoot = filepath.ToSlash(inRoot)
	info, err := os.Stat(c.resolve(name))
	switch {
	case slices.Contains(c.copied, inRoot):
		return true
	case err != nil:
		c.warn(cell, "%s is missing", name)
	case !info.Mode().IsRegular():
		c.warn(cell, "%s is a folder, and no folder is copied; link to each file that is needed", name)
	case strings.EqualFold(path.Ext(inRoot), ".ipynb"):
		c.warn(cell, "%s is not copied, since it may hold solutions; name it on the command line too", name)
	case c.isOwnName(inRoot):
		c.warn(cell, "%s is not copied, because the handouts have a file of that name; rename it", name)
	default:
		data, err := fs.ReadFile(os.DirFS(c.root), inRoot)
		if err != nil {
			c.warn(cell, "%s is not copied: %v", name, err)
			return false
		}
		c.add(inRoot, data)
		c.copied = append(c.copied, inRoot)
		return true
	}
	return false
}

// isOwnName reports whether a path in an edition is one that the handouts may write themselves.
func (e *edition) isOwnName(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	isStem := slices.Contains(reservedNames, stem) || slices.ContainsFunc(e.Chapters, func(c *chapter) bool {
		return stem == c.Name || stem == c.Name+slidesSuffix
	})
	_, isWritten := e.files[name]
	return isWritten || name == manifestName || strings.HasPrefix(name, studentFolder+"/") ||
		isStem && slices.Contains([]string{".html", ".pdf"}, path.Ext(name))
}
