package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	textbook "github.com/kernelbook/kernelbook/internal/tooling/book"
	"github.com/kernelbook/kernelbook/kml"
)

var teeth = flag.Bool("teeth", false, "run every mutation of the library and of the course's claims")

// mutations are faults that the course's claims must catch.
var mutations = []struct{ name, file, right, wrong, notebook string }{
	{"centring without its last term", "gram.go", "shift[i] -= overall / 2", "shift[i] -= 0 * overall", "beigy/3-feature-space"},
	{"CenterOn without its last term", "normalize.go", "shift[i] -= overall() / 2", "shift[i] -= 0 * overall()", "beigy/3-feature-space"},
	{"a squared distance", "gram.go", `return math.Sqrt(K.nonNegative("the squared distance",`, `return math.Abs(K.nonNegative("the squared distance",`, "beigy/3-feature-space"},
	{"a wrong RBF width", "radial.go", `inverseSquare("RBF's width σ", σ) / 2`, `inverseSquare("RBF's width σ", σ)`, "beigy/2-kernel-methods"},
	{"a polynomial without its constant", "dotproduct.go", "power(v+c, d)", "power(v, d)", "banerjee/2-kernel-trick"},
	{"a dropped bias", "svm_fit.go", "sol.Beta, sol.Bias), assess", "sol.Beta, 0), assess", "beigy/4-algorithms"},
	{"C twice too large", "svm_fit.go", "bound := m.Regularizer * m.weights[i]", "bound := 2 * m.Regularizer * m.weights[i]", "banerjee/1-nonlinear-svm"},
	{"a bound without its 2", "theory.go", "Complexity: 2 * r * Λ", "Complexity: r * Λ", "beigy/1-motivation"},
	{"an inner product that squares", "function.go", "return simd.Dot(f.on(g.basis), g.coef)", "return square(simd.Dot(f.on(g.basis), g.coef))", "banerjee/3-inner-product-spaces"},
	{"eigenfunctions not normalised", "mercer.go", "ψ.scale(1/λ)", "ψ.scale(1/math.Sqrt(math.Abs(λ)))", "banerjee/4-rkhs"},
	{"ridge without its intercept", "ridge_fit.go", "simd.Axpy(-b, u, α)", "b = 0", "banerjee/5-representer-theorem"},
	{"KLR with λ/2", "klr_fit.go", `requirePositive("Tol", t.Tol)`, "t.Regularizer /= 2", "banerjee/6-logistic-regression"},
	{"a wrong N", "kfd.go", "row[j] -= means[class[j]]", "row[j] -= means[0]", "banerjee/7-fisher-discriminant"},
}

// TestTeethAgainstTheLibrary runs with: go test ./e2e -run Teeth -teeth -timeout 1h
// Without the flag it only checks that each mutation still applies.
func TestTeethAgainstTheLibrary(t *testing.T) {
	for _, m := range mutations {
		t.Run(m.name, func(t *testing.T) {
			path := kml.Must(filepath.Abs("../kml/" + m.file))
			if strings.Count(read(path), m.right) != 1 {
				t.Fatalf("%s does not hold %q once", m.file, m.right)
			}
			if !*teeth {
				return
			}
			t.Parallel()
			dir := folder(t, map[string]string{"broken": strings.Replace(read(path), m.right, m.wrong, 1)})
			overlay := filepath.Join(dir, "overlay.json")
			must(t, os.WriteFile(overlay, kml.Must(json.Marshal(map[string]any{"Replace": map[string]string{path: filepath.Join(dir, "broken")}})), 0o600))
			out, _ := exec.Command("go", "run", "-overlay", overlay, "../cmd/kernelbook", "run", "../notebooks/"+m.notebook+".ipynb").CombinedOutput()
			claim := regexp.MustCompile(`proof: “.*?” (fails|was not refuted)`).Find(out)
			if t.Logf("%s", claim); claim == nil {
				t.Errorf("no claim failed:\n%s", out)
			}
		})
	}
}

// TestTeethAgainstFalseClaims checks that the course's checks fail once their claims are made
// false. Without -teeth it runs the first two mutations of each notebook.
func TestTeethAgainstFalseClaims(t *testing.T) {
	program := install(t, command)
	aStepIsFalse := regexp.MustCompile(`^proof: “.*?” fails\. “`)
	for _, page := range kml.Must(textbook.Read(os.DirFS("../notebooks"), textbook.Parts)) {
		mutations := kml.Must(page.Mutations())
		if !*teeth {
			mutations = mutations[:min(2, len(mutations))]
		}
		if len(mutations) == 0 {
			continue
		}
		t.Run(page.Path, func(t *testing.T) {
			t.Parallel()
			k := startKernel(t, program)
			for _, m := range mutations {
				failure := kml.Must(k.Execute(m.Code)).Reply.Text("evalue")
				if !aStepIsFalse.MatchString(failure) {
					t.Errorf("with %q for %q, no step of the check of %s is false. %s", m.Wrong, m.Right, m.Claim, failure)
				}
			}
		})
	}
}
