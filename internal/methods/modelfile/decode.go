package modelfile

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Decode reads a model for points of the given type. A file cannot hold a function, so the
// parts are kernels that contain the model's Custom and Compose kernels.
func Decode(data []byte, point reflect.Type, parts []*kernel.Kernel) *learn.Model {
	d, numbers := describe(data)
	if d.PointType != point.String() {
		fail.Now("the model is for points of type %s, not %v; load it with that type", d.PointType, point)
	}
	c, found := findCodec(d.Model)
	if !found {
		fail.Now("the model is of the kind %q, which is newer than this release; update Kernelbook", d.Model)
	}
	stored := learn.Model{
		Solution: learn.Solution{Result: c.read(&d), Iterations: d.Iterations, Gap: d.Gap, Shifted: d.Shifted.form()},
		Learner:  d.Learner,
		Rows:     d.Rows,
		Classes:  d.Classes,
		Support:  d.Support,
		Summed:   d.Summed,
	}
	for _, t := range d.Terms {
		stored.Terms = append(stored.Terms, kernel.Term{At: t.At, Coef: t.Coef, Bias: t.Bias})
	}
	reader := decoder{numbers: numbers}
	for _, part := range parts {
		part.Walk(func(node *kernel.Kernel) { reader.given = append(reader.given, node) })
	}
	m := learn.Restore(stored, reader.kernel(d.Kernel, point, 0), reader.points(d.Basis, point))
	got := probe(m)
	if len(got) != len(d.Probe) || floats.Distance(got, d.Probe, 1) > 1e-9*floats.Norm(got, 1) {
		fail.Now("the parts have the right names, but give other values than the kernel %s that was saved; "+
			"hand back the same functions", m.Basis.Kernel.Name())
	}
	return m
}

// describe checks a file, and returns its description and its section of numbers.
func describe(data []byte) (d description, numbers []byte) {
	text, numbers := unseal(data)
	err := json.Unmarshal(text, &d)
	require.Intact(err == nil, "its description is not valid")
	return d, numbers
}

func (s *storedShift) form() *learn.ShiftedForm {
	if s == nil {
		return nil
	}
	form := &learn.ShiftedForm{Biases: s.Biases, Weights: s.Weights}
	for _, x := range s.Origins {
		form.Origins = append(form.Origins, sample.SparseVec{Index: x.Index, Value: x.Value})
	}
	return form
}

type decoder struct {
	numbers []byte
	given   []*kernel.Kernel // every node of the parts
}

func (d decoder) kernel(stored storedKernel, point reflect.Type, depth int) *kernel.Kernel {
	require.Intact(depth < 1000, "its kernel is nested too deeply")
	if stored.Kind == linkKind {
		return d.linked(stored.Name, point)
	}
	spec := kernel.Spec{Kind: stored.Kind, Numbers: stored.Numbers}
	if kernel.NeedsFunction(stored.Kind) {
		spec.Function = d.function(stored, point)
	}
	if stored.Anchor != nil {
		spec.Anchor = d.points(*stored.Anchor, point)
	}
	for i, partType := range kernel.CheckStored(spec, len(stored.Parts), point) {
		spec.Parts = append(spec.Parts, d.kernel(stored.Parts[i], partType, depth+1))
	}
	for _, c := range stored.Constraints {
		spec.Constraints = append(spec.Constraints, c.constraint())
	}
	return kernel.Build(spec)
}

func (s storedConstraint) constraint() kernel.Constraint {
	c := kernel.Constraint{Number: s.Number, Fixed: s.Fixed, Limited: s.Limited}
	if s.Limited {
		c.Min = *cmp.Or(s.Min, new(math.Inf(-1)))
		c.Max = *cmp.Or(s.Max, new(math.Inf(1)))
	}
	return c
}

// function returns the user's function that a stored kernel names. Of several, the last given counts.
func (d decoder) function(stored storedKernel, point reflect.Type) *kernel.Function {
	for _, node := range slices.Backward(d.given) {
		spec := node.Spec()
		if spec.Kind != stored.Kind || spec.Function.From != point {
			continue
		}
		if strings.ToValidUTF8(spec.Function.Name, "\ufffd") == stored.Name { // as JSON wrote it
			return spec.Function
		}
	}
	fail.Now("the model needs its %s kernel %q, on points of type %v; pass it to Load as a part",
		stored.Kind, stored.Name, point)
	return nil
}

// linked returns the given kernel that has the checksum.
func (d decoder) linked(checksum string, point reflect.Type) *kernel.Kernel {
	at := slices.IndexFunc(d.given, func(node *kernel.Kernel) bool { return node.Checksum() == checksum })
	require.Intact(checksum != "" && at >= 0 && sample.IsIndex(point), "its kernel is not valid")
	return d.given[at]
}

func (d decoder) points(stored storedPoints, point reflect.Type) sample.Sample {
	const fault = "its points are not valid"
	switch {
	case sample.IsDense(point):
		left := len(d.numbers)/8 - stored.Offset
		hasShape := stored.Offset >= 0 && stored.Width > 0 && stored.Count > 0
		require.Intact(hasShape && stored.Count <= left/stored.Width, fault)
		X := linalg.NewMatrix(stored.Count, stored.Width)
		for i := range X.Data {
			X.Data[i] = math.Float64frombits(binary.LittleEndian.Uint64(d.numbers[8*(stored.Offset+i):]))
		}
		return sample.Of(linalg.Rows(X))
	case sample.IsText(point):
		var list []string
		for _, s := range stored.Strings {
			list = append(list, string(s))
		}
		return sample.Of(list)
	}
	list := reflect.New(reflect.SliceOf(point))
	err := json.Unmarshal(stored.Values, list.Interface())
	require.Intact(err == nil, fault)
	return sample.Of(list.Elem().Interface())
}
