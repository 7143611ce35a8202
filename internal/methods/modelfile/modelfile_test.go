package modelfile

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

// Package kml loads the released files, and saves every learner and kernel.

// handWritten is a Ridge model, 2·(⟨3, x⟩ + 1) + 0.5, as docs/model-format.md describes it.
const handWritten = `{"Model":"Ridge","Learner":"mine","Rows":4,"Support":[2],"Terms":[{"Coef":[2],"Bias":0.5}],` +
	`"PointType":"[]float64","Kernel":{"Kind":"poly","Numbers":[1,1],` +
	`"Constraints":[{"Number":1,"Fixed":true,"Limited":true,"Min":0.5}]},"Basis":{"Count":1,"Width":1}}`

func fileOf(text string) []byte {
	return seal([]byte(text), binary.LittleEndian.AppendUint64(nil, math.Float64bits(3)))
}

func decodeDense(data []byte) *learn.Model { return Decode(data, reflect.TypeFor[sample.Vec](), nil) }

func TestTheFormatIsAsDocumented(t *testing.T) {
	m := decodeDense(fileOf(handWritten))
	testkit.Equal(t, "the prediction", m.Output(sample.Of([]sample.Vec{{10}})), []float64{62.5})
	p := m.Basis.Kernel.Params()[0]
	testkit.Equal(t, "the constraint", []any{p.Fixed, p.Min, p.Max}, []any{true, 0.5, math.Inf(1)})
	testkit.Equal(t, "the file, written again", string(Encode(m)), string(fileOf(handWritten)))
}

func TestAFaultyDescriptionIsRefused(t *testing.T) {
	for _, c := range []struct{ right, wrong, message string }{
		{right: `"Ridge"`, wrong: `"Lasso"`, message: "newer"},
		{right: `"Ridge"`, wrong: `"SVM"`, message: "do not fit together"},
		{right: `"Support":[2]`, wrong: `"Support":[4]`, message: "do not fit together"},
		{right: `"Count":1`, wrong: `"Count":2`, message: "points are not valid"},
		{right: `"Number":1`, wrong: `"Number":0`, message: "damaged"},
		{right: `"Min":0.5`, wrong: `"Min":2`, message: "outside the limits"},
		{right: `"poly"`, wrong: `"link"`, message: "damaged"},
	} {
		testkit.Fails(t, func() { decodeDense(fileOf(strings.Replace(handWritten, c.right, c.wrong, 1))) }, c.message)
	}
}

func TestAnSVMInLIBSVMsTerms(t *testing.T) {
	// The boundary between 0 and 2 is x − 1 = 0. LIBSVM's decision is 1 − x, which is −0.5·⟨2, x⟩ − (−1).
	options := learn.SVM{HardMargin: true, Pairwise: learn.Pairwise{Solver: learn.DefaultSolver}}
	l := learn.Setup{Kernel: kernel.Scale(kernel.Linear(), 4)}.With(options)
	got := ToLIBSVM(l.Train(sample.Of([]sample.Vec{{0}, {2}}), []int{3, 8}, nil, progress.Ignore))
	testkit.Equal(t, "the kernel and labels", []any{got.Kernel.Type, got.Labels}, []any{libsvm.Linear, []int{3, 8}})
	testkit.Near(t, "the numbers", []float64{got.Vectors[1][0].Coef[0], got.Rho[0]}, []float64{-0.5, -1}, 1e-12)
}
