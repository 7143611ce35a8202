package lab

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// jupyter runs Python with private Jupyter folders, and waits for its kernels to clear up.
func (e *Env) jupyter(ctx context.Context, configure func(cmd *exec.Cmd), args ...string) error {
	temp, err := os.MkdirTemp("", "kb")
	if err != nil {
		return err
	}
	defer func() {
		for range 50 { // each kernel's supervisor removes its folder, and then ends
			if left, _ := filepath.Glob(filepath.Join(temp, "kb.*")); left == nil {
				break
			}
			time.Sleep(20 * time.Millisecond)
		}
		_ = os.RemoveAll(temp)
	}()
	// Without room here Jupyter fails, with a traceback that does not say why.
	if err := os.WriteFile(filepath.Join(temp, "room"), make([]byte, 1<<16), 0o600); err != nil {
		return fmt.Errorf("%w; free some space, or set TMPDIR to another folder", err)
	}
	own := e.settings()
	cmd := command(ctx, e.python, append([]string{"-P"}, args...)...) // -P: no module comes from the user's folder
	cmd.Env = append(cleanEnviron(), "TMPDIR="+temp, "JUPYTER_PATH="+e.kernel, "JUPYTER_RUNTIME_DIR="+filepath.Join(temp, "runtime"),
		"JUPYTER_CONFIG_DIR="+filepath.Join(own, "config"), "JUPYTER_DATA_DIR="+filepath.Join(own, "data"), "IPYTHONDIR="+filepath.Join(own, "ipython"))
	configure(cmd)
	return cmd.Run()
}

// settings is the folder of JupyterLab's preferences and of the notebooks that it trusts.
func (e *Env) settings() string {
	return cmp.Or(os.Getenv("KERNELBOOK_SETTINGS"), filepath.Join(e.Home, "jupyter"))
}

// defaults turns JupyterLab's news off, and wraps long lines of code. It also waits 15 s for
// completions, because on a busy machine they take longer than the 1 s that JupyterLab allows.
const defaults = `{
 "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": false},
 "@jupyterlab/completer-extension:manager": {"providerTimeout": 15000},
 "@jupyterlab/notebook-extension:tracker": {"codeCellConfig": {"lineNumbers": false, "lineWrap": true}}
}`

// Server is how to run JupyterLab.
type Server struct {
	Root    string // the folder that it serves
	Open    string // a notebook in it, or ""
	IP      string
	Port    int
	Browser bool
}

// Serve runs JupyterLab, with its token on, until ctx ends or it is shut down. It
// writes the address to out.
func (e *Env) Serve(ctx context.Context, s Server, out io.Writer) error {
	if err := writeFiles(e.settings(), map[string]string{"config/labconfig/default_setting_overrides.json": defaults}); err != nil {
		return err
	}
	_, buildErr := e.PlaygroundScript(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if buildErr != nil {
		e.say("Playgrounds will be only pictures, because %v", buildErr)
	}
	page := "/lab"
	if s.Open != "" {
		page += "/tree/" + (&url.URL{Path: filepath.ToSlash(s.Open)}).EscapedPath()
	}
	token := cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text())
	settings, err := json.Marshal(e.serverConfig(ctx, s, page))
	if err != nil {
		return err
	}
	config, err := os.CreateTemp("", "kernelbook-*.json")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(config.Name()) }()
	if _, err = config.Write(settings); errors.Join(err, config.Close()) != nil {
		return fmt.Errorf("cannot write %s; is the disk full?", config.Name())
	}
	stopBuilding := e.buildGoplsMeanwhile(ctx)
	defer stopBuilding()
	log := &serverLog{announce: func(address string) {
		for range 100 { // Jupyter logs its address a moment before it listens
			if c, err := net.DialTimeout("tcp", address, time.Second); err == nil && c.Close() == nil {
				break
			}
			time.Sleep(50 * time.Millisecond)
		}
		_, _ = fmt.Fprintf(out, "JupyterLab is at\n\n    http://%s%s?token=%s\n\nCtrl-C stops it.\n", address, page, url.QueryEscape(token))
	}}
	err = e.jupyter(ctx, func(cmd *exec.Cmd) {
		cmd.Dir, cmd.Stderr, cmd.Env = s.Root, log, append(cmd.Env, "JUPYTER_TOKEN="+token)
	}, "-m", "jupyterlab", "--config="+config.Name())
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab stopped: %w\n%s", err, tail(string(log.text)))
	}
	return nil
}

// serverConfig returns Jupyter's configuration for a server that starts on the given page.
func (e *Env) serverConfig(ctx context.Context, s Server, page string) map[string]any {
	server := map[string]any{
		"root_dir":     s.Root,
		"ip":           s.IP,
		"port":         s.Port,
		"open_browser": s.Browser,
		"allow_root":   true,
	}
	if s.Browser {
		launch := e.chooseBrowserLaunch(ctx)
		server["browser"] = launch.command
		server["use_redirect_file"] = !launch.direct
	}
	static := []string{e.playgroundDir()}
	if e.Assets != "" {
		static = append(static, filepath.Dir(e.Assets))
	}
	server["extra_static_paths"] = static
	return map[string]any{
		"ServerApp": server,
		"LabApp": map[string]any{
			"default_url":             page,
			"open_browser":            s.Browser,
			"news_url":                nil,
			"check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
			"extension_manager":       "readonly",
		},
		"MappingKernelManager": map[string]any{"default_kernel_name": notebook.KernelName},
		"KernelSpecManager":    map[string]any{"allowed_kernelspecs": []string{notebook.KernelName}},
	}
}

// serverLog keeps the end of Jupyter's log, and announces its address once.
type serverLog struct {
	text     []byte
	announce func(address string)
}

var serverAddress = regexp.MustCompile(`(?s)is running at:.*?http://([^/\s]+):(\d+)/`)

func (l *serverLog) Write(p []byte) (int, error) {
	l.text = append(l.text[max(0, len(l.text)-1<<14):], p...)
	if found := serverAddress.FindSubmatch(l.text); found != nil && l.announce != nil {
		host := string(found[1])
		if ip := net.ParseIP(strings.Trim(host, "[]")); ip == nil || ip.IsUnspecified() {
			host = "127.0.0.1"
		}
		go l.announce(host + ":" + string(found[2]))
		l.announce = nil
	}
	return len(p), nil
}
