package handouts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
)

// manifestName is the file that marks a folder as one of handouts.
const manifestName = ".kernelbook-handouts"

// A manifest says what a folder's handouts are. On disk, all its paths are relative to the folder.
type manifest struct {
	Title     string   `json:"title"`
	Credit    string   `json:"credit"`
	Root      string   `json:"root"`      // see build; absolute once it is read
	Notebooks []string `json:"notebooks"` // in order; absolute once it is read
	Files     []string `json:"files"`     // all that the command wrote, and so may replace or remove
}

// Claim makes sure that dir is new, empty, or holds earlier handouts, so that writing
// there replaces nothing else.
func Claim(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; the first argument is the folder to write to", err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == manifestName }) {
		return nil
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s holds other files, which handouts might replace; name a new or empty folder", dir)
	}
	return write(filepath.Join(dir, manifestName), []byte("{}\n"))
}

// WithEarlier returns the notebooks of the handouts in dir, followed by those of paths that are new.
func WithEarlier(dir string, paths []string) ([]string, error) {
	old, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	if old.Notebooks == nil && old.Files != nil {
		return nil, fmt.Errorf("%s does not record its notebooks; name them all once, without -keep", dir)
	}
	all := old.Notebooks
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		if at := slices.Index(all, absolute); at >= 0 {
			all[at] = path
		} else {
			all = append(all, path)
		}
	}
	return all, nil
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

func readManifest(dir string) (manifest, error) {
	var m manifest
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil {
		return m, err
	}
	if len(data) == 0 {
		m.Files, err = filesOfTheFirstRelease(dir)
		return m, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("%s in %s is damaged: %w; write to a new folder", manifestName, dir, err)
	}
	if m.Root != "" {
		m.Root = filepath.Join(absolute, m.Root)
	}
	for i, notebook := range m.Notebooks {
		m.Notebooks[i] = filepath.Join(absolute, notebook)
	}
	m.Files = slices.DeleteFunc(m.Files, func(name string) bool { return !filepath.IsLocal(name) })
	return m, nil
}

// filesOfTheFirstRelease lists what the release wrote whose manifest is an empty file. Its pages
// are known by their footer.
func filesOfTheFirstRelease(dir string) ([]string, error) {
	folder := os.DirFS(dir)
	names, err := filesIn(dir)
	var own []string
	for _, name := range names {
		asset, isAsset := strings.CutPrefix(strings.TrimPrefix(name, studentFolder+"/"), "assets/")
		known := []string{".ready", "page.css", "echarts.min.js", "katex.min.js", "katex.min.css"}
		if isAsset && (slices.Contains(known, asset) || strings.HasPrefix(asset, "fonts/KaTeX_")) {
			own = append(own, name)
		}
		stem, isPage := strings.CutSuffix(name, ".html")
		if !isPage {
			continue
		}
		if text, _ := fs.ReadFile(folder, name); bytes.Contains(text, []byte("<footer>Made with Kernelbook source ")) {
			own = append(own, name, stem+".pdf")
			if strings.HasPrefix(name, studentFolder+"/") {
				own = append(own, stem+".ipynb")
			}
		}
	}
	return own, err
}

// filesIn lists the files under dir, by their paths from it.
func filesIn(dir string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// stageName is not hidden, because a snap browser could not print from a hidden folder.
const stageName = "kernelbook-unfinished"

// newStage returns an empty folder inside dir, so that its files can be renamed into place.
// It clears away what a run that was killed left there.
func newStage(dir string) (string, error) {
	stage := filepath.Join(dir, stageName)
	if err := os.RemoveAll(stage); err != nil {
		return "", err
	}
	return stage, os.Mkdir(stage, 0o755)
}

// publish moves the staged files into place, and removes the earlier ones that they supersede.
func (b *build) publish(stage string, old manifest) error {
	staged, err := filesIn(stage)
	if err != nil {
		return err
	}
	for _, name := range staged {
		info, err := os.Lstat(filepath.Join(b.Dir, name))
		isOurs := err == nil && slices.Contains(old.Files, name) && !info.IsDir()
		if !isOurs && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is in the way, and this command did not write it; move it. %s is as it was",
				filepath.Join(b.Dir, name), b.Dir)
		}
	}

	// If the command is killed from here on, the next run still knows every file.
	if err := b.writeManifest(slices.Concat(old.Files, staged)); err != nil {
		return err
	}
	for _, name := range staged {
		target := filepath.Join(b.Dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(stage, name), target); err != nil {
			return err
		}
	}
	stale := slices.DeleteFunc(slices.Clone(old.Files), func(name string) bool { return slices.Contains(staged, name) })
	if err := b.removeStale(stale); err != nil {
		return err
	}
	return b.writeManifest(staged)
}

func (b *build) removeStale(names []string) error {
	folder, err := os.OpenRoot(b.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	var gone []string
	for _, name := range names {
		err := folder.Remove(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if inEdition, isStudents := strings.CutPrefix(name, studentFolder+"/"); err == nil && isStudents {
			if path.Ext(name) == ".ipynb" {
				gone = append(gone, inEdition)
			}
		}
		// Remove fails on a folder that is not empty.
		for parent := path.Dir(name); parent != "." && folder.Remove(parent) == nil; {
			parent = path.Dir(parent)
		}
	}
	if gone != nil {
		b.say("Removed the handouts of %s. To keep the notebooks that you do not name, give -keep.",
			strings.Join(gone, ", "))
	}
	return nil
}

func (b *build) writeManifest(files []string) error {
	dir, err := filepath.Abs(b.Dir)
	if err != nil {
		return err
	}
	fromDir := func(absolute string) string {
		relative, _ := filepath.Rel(dir, absolute) // both are absolute
		return relative
	}
	m := manifest{Title: b.Title, Credit: b.Credit, Root: fromDir(b.root)}
	m.Files = slices.Compact(slices.Sorted(slices.Values(files)))
	for _, s := range b.sources {
		m.Notebooks = append(m.Notebooks, fromDir(s.absolute))
	}
	data, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		return err
	}
	return write(filepath.Join(b.Dir, manifestName), data)
}
