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
	{
		name: "centring without its last term", notebook: "beigy/3-feature-space",
		file: methods + "rkhs/gram.go", right: "shift[i] -= overall / 2", wrong: "shift[i] -= 0 * overall",
	},
	{
		name: "CenterOn without its last term", notebook: "beigy/3-feature-space",
		file: methods + "kernel/centeron.go", right: "shift[i] -= c.squaredNorm() / 2", wrong: "shift[i] -= 0",
	},
	{
		name: "a squared distance", notebook: "beigy/3-feature-space",
		file:  methods + "rkhs/gram.go",
		right: `math.Sqrt(K.nonNegative("the squared distance",`,
		wrong: `math.Abs(K.nonNegative("the squared distance",`,
	},
	{
		name: "a wrong RBF width", notebook: "beigy/2-kernel-methods",
		file: methods + "kernel/rbf.go", right: "1 / (2 * k.σ * k.σ)", wrong: "1 / (k.σ * k.σ)",
	},
	{
		name: "a polynomial without its constant", notebook: "banerjee/2-kernel-trick",
		file: methods + "kernel/poly.go", right: "num.Power(v+k.c, k.d)", wrong: "num.Power(v, k.d)",
	},
	{
		name: "a dropped bias", notebook: "beigy/4-algorithms",
		file: methods + "learn/svm_pairs.go", right: "m.sol.Beta, m.sol.Bias)", wrong: "m.sol.Beta, 0)",
	},
	{
		name: "C twice too large", notebook: "banerjee/1-nonlinear-svm",
		file: methods + "learn/svm.go", right: "p.dual(o.C)", wrong: "p.dual(2 * o.C)",
	},
	{
		name: "a bound without its 2", notebook: "beigy/1-motivation",
		file: "kml/theory.go", right: "Complexity: 2 * r * Λ", wrong: "Complexity: r * Λ",
	},
	{
		name: "an inner product that squares", notebook: "banerjee/3-inner-product-spaces",
		file:  methods + "rkhs/function.go",
		right: "simd.Dot(f.valuesAt(g.Basis), g.Coef)",
		wrong: "num.Square(simd.Dot(f.valuesAt(g.Basis), g.Coef))",
	},
	{
		name: "eigenfunctions not normalised", notebook: "banerjee/4-rkhs",
		file: methods + "rkhs/mercer.go", right: "ψ.Scale(1/λ)", wrong: "ψ.Scale(1/math.Sqrt(math.Abs(λ)))",
	},
	{
		name: "ridge without its intercept", notebook: "banerjee/5-representer-theorem",
		file: methods + "learn/ridge.go", right: "simd.Axpy(-b, dual.u, α)", wrong: "b = 0",
	},
	{
		name: "KLR with λ/2", notebook: "banerjee/6-logistic-regression",
		file: methods + "learn/klr.go", right: "classes := len(t.Classes)", wrong: "classes := len(t.Classes); o.Lambda /= 2",
	},
	{
		name: "a wrong N", notebook: "banerjee/7-fisher-discriminant",
		file: methods + "learn/kfd.go", right: "row[j] -= means[class[j]]", wrong: "row[j] -= means[0]",
	},
}

const methods = "internal/methods/"

// TestTeethAgainstTheLibrary runs with: go test ./e2e -run Teeth -teeth -timeout 1h
// Without the flag it only checks that each mutation still applies.
func TestTeethAgainstTheLibrary(t *testing.T) {
	for _, m := range mutations {
		t.Run(m.name, func(t *testing.T) {
			path := kml.Must(filepath.Abs("../" + m.file))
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
