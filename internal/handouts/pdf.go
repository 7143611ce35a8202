package handouts

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// FindBrowser returns the path of Chromium or Chrome, or "".
func FindBrowser() string {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// printPDF prints stem.html to stem.pdf.
func printPDF(ctx context.Context, browser, stem string) error {
	page, err := filepath.Abs(stem + ".html")
	if err != nil {
		return err
	}
	temp, err := os.MkdirTemp("", "kernelbook-print")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	printed := filepath.Join(temp, "page.pdf")
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir=" + temp, "--no-pdf-header-footer", "--generate-pdf-document-outline", "--virtual-time-budget=20000", "--print-to-pdf=" + printed,
	}
	if os.Geteuid() == 0 { // Chromium's sandbox refuses root
		args = append(args, "--no-sandbox")
	}
	limited, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(limited, browser, append(args, (&url.URL{Scheme: "file", Path: page, Fragment: "print"}).String())...)
	cmd.WaitDelay = time.Second
	output, runErr := cmd.CombinedOutput()
	data, err := os.ReadFile(printed)
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s could not print %s (%w); the pages are written, and -no-pdf skips printing\n%s", browser, page, cmp.Or(runErr, err), output))
	}
	return write(stem+".pdf", data)
}
