package proof_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func TestALibraryErrorNeitherHoldsNorRefutesAClaim(t *testing.T) {
	uneven := kml.Custom("uneven", func(x, z kml.Vec) float64 { return vec.Dot(x, z[1:]) })
	for want, mistake := range map[string]func(){
		"datasets: there is no row 150": func() { datasets.Iris().Rows(150) },
		"vec: Mean needs":               func() { vec.Mean(nil) },
		"matrix: a matrix cannot be":    func() { matrix.Identity(0) },
		"vec: Dot has vectors":          func() { uneven.Gram([]kml.Vec{{1, 2}}).Eigenvalues() },
	} {
		steps := func(p *proof.Proof) {
			p.True("a false step", false)
			mistake()
		}
		got := fmt.Sprint(proof.Verify("claim", steps))
		if !strings.HasPrefix(got, "proof: “claim” fails. It panicked: "+want) {
			t.Errorf("Verify returned %q, want it to report the panic %q", got, want)
		}
		if !fails(proof.Refute, steps) {
			t.Errorf("Refute passed in spite of the panic %q", want)
		}
	}
}
