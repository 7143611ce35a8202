package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/kml"
)

// outputOf runs a program in dir, and returns its standard output.
func outputOf(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &stderr)
	}
	return string(out)
}

// Git for Windows sets core.autocrlf, and a script with CRLF line ends does not start.
// The test clones the last commit, so it does not see changes that are not committed.
func TestACloneWithAutoCRLFKeepsItsLineEnds(t *testing.T) {
	err := exec.Command("git", "-C", "..", "ls-files", "--error-unmatch", "go.mod").Run()
	if err != nil {
		t.Skip("needs Git, and a clone")
	}
	clone := t.TempDir()
	outputOf(t, "..", "git", "clone", "--quiet", "--config", "core.autocrlf=true", ".", clone)

	var converted []string
	for line := range strings.Lines(outputOf(t, clone, "git", "ls-files", "--eol")) {
		fields := strings.Fields(line) // such as "i/lf w/crlf attr/ go.mod"
		committed := strings.TrimPrefix(fields[0], "i/")
		checkedOut := strings.TrimPrefix(fields[1], "w/")
		if committed != checkedOut {
			converted = append(converted, fields[len(fields)-1])
		}
	}
	if len(converted) > 0 {
		t.Errorf("Git changed the line ends of %d files, such as %s", len(converted), converted[0])
	}
}

// composeService is the part of Compose's resolved configuration that the tests read.
type composeService struct {
	Build       struct{ Context, Dockerfile string }
	Environment map[string]string
	Volumes     []struct {
		Type, Source, Target string
		Bind                 struct {
			CreateHostPath *bool `json:"create_host_path"`
		}
	}
}

// compose runs Docker Compose as the manual does, from the clone's root.
func compose(t *testing.T, args ...string) string {
	t.Helper()
	args = append([]string{"-f", "docker/compose.yaml"}, args...)
	for _, program := range [][]string{{"docker-compose"}, {"docker", "compose"}} {
		version, err := exec.Command(program[0], append(program[1:], "version", "--short")...).Output()
		if err == nil && !strings.HasPrefix(string(version), "1.") {
			return outputOf(t, "..", program[0], append(program[1:], args...)...)
		}
	}
	t.Skip("needs Docker Compose 2 or later")
	return ""
}

// labService returns the service as Compose would start it. That needs no Docker daemon.
func labService(t *testing.T) composeService {
	t.Helper()
	var config struct{ Services map[string]composeService }
	must(t, json.Unmarshal([]byte(compose(t, "config", "--format", "json")), &config))
	service := config.Services["lab"]
	if len(service.Volumes) != 1 {
		t.Fatalf("the service has the volumes %+v, want one", service.Volumes)
	}
	return service
}

func TestComposeMountsTheWorkFolder(t *testing.T) {
	root := kml.Must(filepath.Abs(".."))
	for _, test := range []struct{ name, value, want string }{
		{"default", "", filepath.Join(root, "docker", "work")},
		{"bare name", "mywork", filepath.Join(root, "mywork")},
		{"dot", "./mywork", filepath.Join(root, "mywork")},
		{"absolute", "/srv/my work", "/srv/my work"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("KERNELBOOK_WORK", test.value)
			volume := labService(t).Volumes[0]
			if volume.Type != "bind" || volume.Source != test.want || volume.Target != "/work" {
				t.Errorf("got the volume %+v, want %s bound to /work", volume, test.want)
			}
		})
	}
}

func TestComposeDoesNotMakeAMissingFolder(t *testing.T) {
	// Compose leaves the setting out of its output when it is false in version 2,
	// and when it is true in later versions.
	creates := !strings.HasPrefix(compose(t, "version", "--short"), "2.")
	setting := labService(t).Volumes[0].Bind.CreateHostPath
	if setting != nil {
		creates = *setting
	}
	if creates {
		t.Error("Docker would make a missing work folder, and root would own it")
	}
}

func TestComposePassesTheToken(t *testing.T) {
	t.Setenv("JUPYTER_TOKEN", "my token")
	got := labService(t).Environment["JUPYTER_TOKEN"]
	if got != "my token" {
		t.Errorf("the container gets the token %q, want that of the host", got)
	}
}

func TestComposeBuildsFromTheClone(t *testing.T) {
	build := labService(t).Build
	if build.Context != kml.Must(filepath.Abs("..")) {
		t.Errorf("the build's context is %s, want the clone's root", build.Context)
	}
	_, err := os.Stat(filepath.Join(build.Context, build.Dockerfile))
	must(t, err)
}

// .dockerignore lists what goes into the image, so it must keep up with the source.
func TestTheImageGetsEveryFileOfTheCommand(t *testing.T) {
	const listFiles = `{{if and .Module .Module.Main}}
		{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}
		{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}
	{{end}}`
	rules := strings.Split(read("../.dockerignore"), "\n")
	for _, file := range strings.Fields(goTool(t, "..", "list", "-deps", "-f", listFiles, "./cmd/kernelbook")) {
		file = strings.TrimPrefix(file, "github.com/kernelbook/kernelbook/")
		top, _, _ := strings.Cut(file, "/")
		if !slices.Contains(rules, "!"+top) {
			t.Fatalf("the command needs %s; add !%s to .dockerignore", file, top)
		}
	}
}

// addressGivenTo starts JupyterLab with a fake browser whose script ends with lastLine, and
// returns the address on that browser's command line. The server runs until the test ends.
func addressGivenTo(t *testing.T, lastLine string) string {
	t.Helper()
	dir := folder(t, nil)
	browser := filepath.Join(t.TempDir(), "browser")
	script := "#!/bin/sh\necho \"$1\" >\"$0.part\"\nmv \"$0.part\" \"$0.address\"\nexit\n" + lastLine + "\n"
	must(t, os.WriteFile(browser, []byte(script), 0o700))

	cmd := exec.Command(command, "lab", "-port", "18988")
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(),
		"BROWSER="+browser,
		"JUPYTER_TOKEN=sesame",
		"WSL_DISTRO_NAME=",
		"KERNELBOOK_SETTINGS="+filepath.Join(dir, ".settings"))
	stdout := bufio.NewScanner(kml.Must(cmd.StdoutPipe()))
	must(t, cmd.Start())
	t.Cleanup(func() {
		must(t, errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()))
	})
	if !stdout.Scan() { // the command prints nothing until the server listens
		t.Fatal("JupyterLab did not start")
	}
	eventually(t, "the browser starts", time.Minute, func() bool {
		_, err := os.Stat(browser + ".address")
		return err == nil
	})
	return strings.TrimSpace(read(browser + ".address"))
}

func TestAnOrdinaryBrowserGetsNoTokenOnItsCommandLine(t *testing.T) {
	address := addressGivenTo(t, `exec /usr/lib/firefox/firefox "$@"`)
	if !strings.HasPrefix(address, "file:") || strings.Contains(address, "sesame") {
		t.Errorf("the browser got %s, want a file that redirects", address)
	}
}

func TestASnapBrowserGetsAnAddressThatOpensTheTour(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("snaps are for Linux")
	}
	address := addressGivenTo(t, `exec /snap/bin/firefox "$@"`)
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("the browser got %s, want an address on loopback", address)
	}
	response, err := http.Get(address)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	// Without the right token, the server would redirect to its login page.
	reached := response.Request.URL.Path
	if response.StatusCode != http.StatusOK || reached != "/lab/tree/notebooks/tour.ipynb" {
		t.Errorf("%s leads to %s, with the status %s", address, reached, response.Status)
	}
}

func TestLabWaitsForSlowCompletions(t *testing.T) {
	t.Setenv("JUPYTER_TOKEN", "sesame")
	address, _ := startLab(t, folder(t, nil))
	server, _, _ := strings.Cut(address, "/lab")
	response, err := http.Get(server + "/lab/api/settings/@jupyterlab/completer-extension:manager?token=sesame")
	must(t, err)
	defer func() { _ = response.Body.Close() }()

	var plugin struct {
		Schema struct {
			Properties struct {
				ProviderTimeout struct {
					Type    string // it comes from JupyterLab, and is "" if there is no such setting
					Default int
				}
			}
		}
	}
	must(t, json.NewDecoder(response.Body).Decode(&plugin))
	timeout := plugin.Schema.Properties.ProviderTimeout
	if timeout.Type != "number" || timeout.Default != 15000 {
		t.Errorf("the completer's providerTimeout is %+v, want 15000 ms", timeout)
	}
}
