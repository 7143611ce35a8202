package lab

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/internal/tooling/assets"
	"github.com/kernelbook/kernelbook/internal/tooling/source"
)

// Versions names the programs that execute a notebook.
func (e *Env) Versions(ctx context.Context) (string, error) {
	const printNBClient = "import importlib.metadata as m; print(m.version('nbclient'))"
	nbclient, err := run(ctx, "", nil, e.python, "-c", printNBClient)
	if err != nil {
		return "", err
	}
	goMod, _ := source.Files.ReadFile("go.mod") // it is embedded
	versions := []string{
		"Kernelbook source " + strings.TrimPrefix(filepath.Base(e.library), "library-"),
		fmt.Sprintf("%s on %s/%s (%v)", e.goVersion, runtime.GOOS, runtime.GOARCH, simd.Current()),
		"GoNB " + requiredVersion(file("gonb.mod"), "janpfeifer/gonb"),
		"gonum " + requiredVersion(string(goMod), "gonum.org/v1/gonum"),
		"nbclient " + nbclient,
		"ECharts " + assets.EChartsVersion,
		"marked " + assets.MarkedVersion,
		"MathJax " + assets.MathJaxVersion,
	}
	return strings.Join(versions, ", "), nil
}

// requiredVersion returns the version of a module in the text of a go.mod, which must list it.
func requiredVersion(goMod, module string) string {
	requirement := regexp.MustCompile(regexp.QuoteMeta(module) + ` (v\S+)`)
	return requirement.FindStringSubmatch(goMod)[1]
}
