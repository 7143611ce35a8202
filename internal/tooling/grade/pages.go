package grade

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

//go:embed files/pages.html
var pagesText string

var pages = template.Must(template.New("").Funcs(template.FuncMap{"number": number}).Parse(pagesText))

// A feedbackPage is what one student reads. It holds neither the seed nor the solutions.
type feedbackPage struct {
	Title      string
	Checked    float64 // the points that checkers could award
	ByHand     float64 // the other points
	Submission *submission
}

// A reportPage is what the lecturer reads.
type reportPage struct {
	Title       string
	Job         Job
	Checked     float64
	Exercises   []*exercise
	Submissions []*submission
}

func (c *Class) writePages() error {
	dir := filepath.Join(c.job.Output, feedbackName)
	err := os.MkdirAll(dir, 0o755)
	if err != nil {
		return err
	}
	a := c.assignment
	page := feedbackPage{Title: a.title, Checked: a.checkedPoints()}
	for _, e := range a.exercises {
		if e.ByHand {
			page.ByHand += e.Points
		}
	}
	for _, s := range c.submissions {
		page.Submission = s
		err = writePage(filepath.Join(dir, s.Page), "feedback", page)
		if err != nil {
			return err
		}
	}
	return writePage(filepath.Join(c.job.Output, ReportName), "report", reportPage{
		Title:       a.title,
		Job:         c.job,
		Checked:     page.Checked,
		Exercises:   a.exercises,
		Submissions: c.submissions,
	})
}

func writePage(path, name string, data any) error {
	var page bytes.Buffer
	err := pages.ExecuteTemplate(&page, name, data)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, bytes.ToValidUTF8(page.Bytes(), []byte("\ufffd")))
}

// Tone returns the class that colours the verdict.
func (v verdict) Tone() string {
	switch v {
	case correct:
		return "good"
	case byHand, unanswered:
		return "plain"
	}
	return "bad"
}

var notInFileNames = regexp.MustCompile(`[^\pL\pM\pN_]+`)

// pageName returns a file name that is safe on any system, and is not yet taken in any case.
func pageName(student string, taken map[string]bool) string {
	stem := strings.Trim(notInFileNames.ReplaceAllString(clip(student, 100), "-"), "-")
	if stem == "" {
		stem = "student"
	}
	name := stem
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprint(stem, "-", n)
	}
	taken[strings.ToLower(name)] = true
	return name + ".html"
}

// clip cuts text to about the given number of bytes.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// A picture is an image that a student pasted into a cell, as a data URL.
type picture = template.URL

// pictures returns the cell's PNG and JPEG attachments, such as a photograph of a proof.
func pictures(c notebook.Cell) (found []picture) {
	for _, name := range slices.Sorted(maps.Keys(c.Attachments)) {
		for _, kind := range []string{"image/png", "image/jpeg"} {
			// Decoding and encoding again leaves nothing of the student's text in the URL.
			data, err := base64.StdEncoding.DecodeString(c.Attachments[name].Text(kind))
			if err == nil && len(data) > 0 {
				found = append(found, picture("data:"+kind+";base64,"+base64.StdEncoding.EncodeToString(data)))
			}
		}
	}
	return found
}
