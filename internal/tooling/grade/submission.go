package grade

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A submission is one entry of the folder of copies.
type submission struct {
	Name    string   // the entry's, without .ipynb
	File    string   // relative to the folder
	Page    string   // the name of its page of feedback
	Notes   []string // what is amiss with it
	Unread  bool     // it cannot be marked at all
	Answers []*answer
	Other   []writing // what the student wrote under no exercise

	code    *code
	matched int // how many of its cells are the assignment's
}

// An answer is what one student did for one exercise.
type answer struct {
	Exercise *exercise
	Writings []writing
	Code     string // the declarations that were marked
	Remarks  []string
	result
}

// Points returns what the checker awarded.
func (a *answer) Points() float64 {
	if a.Verdict == correct {
		return a.Exercise.Points
	}
	return 0
}

// Total returns what the checkers awarded.
func (s *submission) Total() (sum float64) {
	for _, a := range s.Answers {
		sum += a.Points()
	}
	return sum
}

// readSubmissions reads each entry of dir that is not hidden, or among the paths to skip.
func (a *assignment) readSubmissions(dir string, skip ...string) ([]*submission, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var submissions []*submission
	taken := map[string]bool{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if isHidden(entry) || slices.ContainsFunc(skip, func(other string) bool { return sameFile(path, other) }) {
			continue
		}
		s := a.readEntry(dir, entry)
		s.Name = strings.TrimSuffix(entry.Name(), ".ipynb")
		s.Page = pageName(s.Name, taken)
		submissions = append(submissions, s)
	}
	if submissions == nil {
		return nil, fmt.Errorf("%s holds no submissions", dir)
	}
	return submissions, nil
}

func isHidden(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"
}

func sameFile(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// readEntry reads a file, or the notebook in a folder that is most like the assignment.
func (a *assignment) readEntry(dir string, entry fs.DirEntry) *submission {
	if !entry.IsDir() {
		return a.readCopy(dir, entry.Name())
	}
	var best *submission
	found := 0
	err := fs.WalkDir(os.DirFS(dir), entry.Name(), func(file string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && isHidden(d):
			return fs.SkipDir
		case d.IsDir() || isHidden(d) || !strings.Contains(strings.ToLower(d.Name()), ".ipynb"):
			return nil
		}
		found++
		s := a.readCopy(dir, file)
		if best == nil || best.Unread || s.matched > best.matched {
			best = s
		}
		return nil
	})
	switch {
	case err != nil:
		return unread(entry.Name(), err)
	case best == nil:
		return unread(entry.Name(), errors.New("the folder holds no notebook"))
	case found > 1:
		best.Notes = append(best.Notes, fmt.Sprintf("The folder holds %d notebooks; %q was taken.", found, best.File))
	}
	return best
}

func unread(file string, cause error) *submission {
	var inPath *fs.PathError
	if errors.As(cause, &inPath) {
		cause = inPath.Err // the lecturer's paths do not belong on a student's page
	}
	return &submission{File: file, Unread: true, Notes: []string{"Not marked: " + clip(cause.Error(), 300) + "."}}
}

const largestCopy = 64 << 20

func (a *assignment) readCopy(dir, file string) *submission {
	path := filepath.Join(dir, file)
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return unread(file, err)
	case !info.Mode().IsRegular(): // a link could point to the lecturer's notebook
		return unread(file, errors.New("it is a link, or another special file"))
	case info.Size() > largestCopy:
		return unread(file, fmt.Errorf("it is larger than %d MiB", largestCopy>>20))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return unread(file, err)
	}
	nb, err := notebook.Parse(data)
	if err != nil {
		return unread(file, err)
	}
	s := a.newSubmission(nb)
	s.File = file
	if !s.Unread && filepath.Ext(file) != ".ipynb" {
		s.Notes = append(s.Notes, "Its name does not end in .ipynb, but it is a notebook, and was marked.")
	}
	return s
}
