package lab

import (
	"os"
	"path/filepath"
	"testing"
)

func TestChooseBrowserLaunch(t *testing.T) {
	// Python's own webbrowser module makes the choice among the fake programs.
	python, _ := findPython(t.Context())
	if python == "" {
		t.Skip("needs Python")
	}
	const (
		ordinary    = "#!/bin/sh\n"
		snapWrapper = "#!/bin/sh\nexec /snap/bin/firefox \"$@\"\n"
	)
	// desktop returns the files of a desktop whose default browser is started by command.
	// The snap's wrapper is there too, as it is on every Ubuntu.
	desktop := func(command string) map[string]string {
		return map[string]string{
			"xdg-open":                 ordinary,
			"xdg-mime":                 "#!/bin/sh\necho web.desktop\n",
			"applications/web.desktop": "[Desktop Entry]\nName=Web\nExec=" + command + "\n",
			"firefox":                  snapWrapper,
			"google-chrome":            ordinary,
		}
	}
	redirect := browserLaunch{}
	direct := browserLaunch{direct: true}

	for _, test := range []struct {
		name         string
		files        map[string]string
		browser, wsl string // the variables BROWSER and WSL_DISTRO_NAME
		want         browserLaunch
	}{
		{name: "no browser", want: redirect},
		{name: "an ordinary Firefox", files: map[string]string{"firefox": ordinary}, want: redirect},
		{name: "Ubuntu's wrapper", files: map[string]string{"firefox": snapWrapper}, want: direct},
		{name: "the default is ordinary", files: desktop("google-chrome %U"), want: redirect},
		{name: "the default is a wrapper", files: desktop("firefox %u"), want: direct},
		{name: "the default is a snap", files: desktop("env A=b /snap/bin/firefox %u"), want: direct},
		{name: "the default is a flatpak", files: desktop("/usr/bin/flatpak run org.a.B"), want: direct},
		{
			name:  "there is no default",
			files: map[string]string{"xdg-open": ordinary, "x-www-browser": snapWrapper},
			want:  direct,
		},
		{name: "BROWSER is ordinary", files: desktop("firefox %u"), browser: "google-chrome", want: redirect},
		{name: "BROWSER is a snap", files: desktop("google-chrome %U"), browser: "firefox %s", want: direct},
		{
			name:  "WSL",
			files: map[string]string{"rundll32.exe": ordinary},
			wsl:   "Ubuntu",
			want:  browserLaunch{command: "rundll32.exe url.dll,FileProtocolHandler %s", direct: true},
		},
		{
			name:    "WSL with BROWSER",
			files:   map[string]string{"rundll32.exe": ordinary},
			browser: "wslview",
			wsl:     "Ubuntu",
			want:    direct,
		},
		{name: "WSL without Windows' programs", wsl: "Ubuntu", want: direct},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := setPath(t, test.files)
			t.Setenv("XDG_DATA_HOME", filepath.Join(dir, "missing"))
			t.Setenv("XDG_DATA_DIRS", "/missing"+string(os.PathListSeparator)+dir)
			t.Setenv("DISPLAY", ":0")
			t.Setenv("BROWSER", test.browser)
			t.Setenv("WSL_DISTRO_NAME", test.wsl)

			e := &Env{python: python}
			got := e.chooseBrowserLaunch(t.Context())
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
