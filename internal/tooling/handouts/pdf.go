package handouts

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/lab/confined"
)

// FindBrowser returns the path of Chromium or Chrome, or "".
func FindBrowser() string {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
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
	scratch, err := makeScratch(browser, page)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	printed := filepath.Join(scratch, "page.pdf")

	limited, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(limited, browser, printArguments(page, printed, scratch)...)
	cmd.WaitDelay = time.Second
	output, runErr := cmd.CombinedOutput()

	// Chromium may exit with 0 when it has not printed, so the file tells whether it has.
	data, err := os.ReadFile(printed)
	if err == nil {
		return write(stem+".pdf", data)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%s could not print %s (%w); the pages are written, and -no-pdf skips printing\n%s%s",
		browser, page, cmp.Or(runErr, err), output, advice(browser, output))
}

// makeScratch makes a temporary folder for the browser's profile and for the PDF that it prints.
//
// A snap has a /tmp of its own, so its folder goes beside the page, which it must be able to read
// in any case. Other browsers use the system's temporary folder, because a profile needs
// symbolic links and the page may be on a disk that has none.
func makeScratch(browser, page string) (string, error) {
	parent := os.TempDir()
	if confined.Program(browser) {
		parent = filepath.Dir(page)
	}
	return os.MkdirTemp(parent, "kernelbook-print")
}

// printArguments returns the arguments with which the browser prints page to pdf.
func printArguments(page, pdf, profile string) []string {
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-pdf-header-footer", "--generate-pdf-document-outline", "--virtual-time-budget=20000",
		"--user-data-dir=" + profile,
		"--print-to-pdf=" + pdf,
	}
	// Chromium's sandbox refuses root. It cannot start in most containers either, so our image
	// sets the variable.
	if geteuid() == 0 || os.Getenv("KERNELBOOK_NO_SANDBOX") == "1" {
		args = append(args, "--no-sandbox")
	}
	address := url.URL{Scheme: "file", Path: page, Fragment: "print"}
	return append(args, address.String())
}

// geteuid is a variable so that tests can imitate both root and an ordinary user.
var geteuid = os.Geteuid

// sandboxFailure matches what Chromium says when its sandbox cannot start.
var sandboxFailure = regexp.MustCompile(`No usable sandbox|SUID sandbox helper|Failed to move to new namespace`)

// advice says how to get PDFs from a browser that failed with the given output.
// It returns "" if the cause is not known.
func advice(browser string, output []byte) string {
	switch {
	case sandboxFailure.Match(output):
		return "\nThe browser's sandbox cannot start here. On Debian, install the package chromium-sandbox. " +
			"In a container, or if you trust these notebooks, set KERNELBOOK_NO_SANDBOX=1 to print without it."
	case confined.Program(browser):
		return "\nThis browser is a snap or a flatpak, which cannot see every folder. " +
			"Write the handouts to a folder inside your home folder, and not to a hidden one."
	default:
		return ""
	}
}
