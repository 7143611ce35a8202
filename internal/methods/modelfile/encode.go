package modelfile

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Encode returns a model's file.
func Encode(m *learn.Model) []byte { return (&encoder{}).model(m) }

// EncodeLinked is Encode, but stores a Precomputed kernel by its checksum and without its matrix.
// Decode then needs that kernel as a part. The fit cache uses it, and no user's file does.
func EncodeLinked(m *learn.Model) []byte { return (&encoder{linked: true}).model(m) }

type encoder struct {
	linked    bool
	numbers   []byte
	functions []*kernel.Function // those met so far
}

func (e *encoder) model(m *learn.Model) []byte {
	d := description{
		Model:      m.Result.Kind(),
		Learner:    m.Learner,
		Rows:       m.Rows,
		Support:    m.Support,
		Summed:     m.Summed,
		Classes:    m.Classes,
		Iterations: m.Iterations,
		Gap:        m.Gap,
		Shifted:    storeShift(m.Shifted),
		PointType:  m.Points.PointType().String(),
		Probe:      probe(m),
	}
	for _, t := range m.Terms {
		d.Terms = append(d.Terms, storedTerm{At: t.At, Coef: t.Coef, Bias: t.Bias})
	}
	d.Kernel = e.kernel(m.Basis.Kernel)
	d.Basis = e.points(m.Points)
	c, found := findCodec(d.Model)
	if !found {
		panic("modelfile: results.go has no codec for the kind " + d.Model)
	}
	c.write(m.Result, &d)
	text, err := json.Marshal(d)
	if err != nil {
		fail.Now("the model cannot be saved: %w", err)
	}
	return seal(text, e.numbers)
}

// probe returns a few values of a kernel that holds a user's function, by which that
// function can be recognised when it is handed back.
func probe(m *learn.Model) (values []float64) {
	if !m.Basis.Kernel.IsOpaque() {
		return nil
	}
	for _, j := range seq.Evenly(m.Basis.N, 4) {
		values = append(values, m.Basis.At(0, m.Basis, j))
	}
	return values
}

func storeShift(form *learn.ShiftedForm) *storedShift {
	if form == nil {
		return nil
	}
	stored := &storedShift{Biases: form.Biases, Weights: form.Weights}
	for _, x := range form.Origins {
		stored.Origins = append(stored.Origins, storedSparse{Index: x.Index, Value: x.Value})
	}
	return stored
}

func (e *encoder) kernel(k *kernel.Kernel) storedKernel {
	spec := k.Spec()
	if e.linked && k.Checksum() != "" {
		return storedKernel{Kind: linkKind, Name: k.Checksum()}
	}
	stored := storedKernel{Kind: spec.Kind, Numbers: spec.Numbers}
	if spec.Function != nil {
		stored.Name = e.function(spec.Function)
	}
	if spec.Anchor.List != nil {
		stored.Anchor = new(e.points(spec.Anchor))
	}
	for _, part := range spec.Parts {
		stored.Parts = append(stored.Parts, e.kernel(part))
	}
	for _, c := range spec.Constraints {
		stored.Constraints = append(stored.Constraints, storeConstraint(c))
	}
	return stored
}

// linkKind is the Kind under which EncodeLinked stores a checksum.
const linkKind = "link"

// function returns the name that stands for f.
func (e *encoder) function(f *kernel.Function) string {
	for _, other := range e.functions {
		if other.Name == f.Name && other != f {
			fail.Now("the kernel has two functions called %q, which Load could not tell apart; give each its own name",
				f.Name)
		}
	}
	e.functions = append(e.functions, f)
	return f.Name
}

func storeConstraint(c kernel.Constraint) storedConstraint {
	stored := storedConstraint{Number: c.Number, Fixed: c.Fixed, Limited: c.Limited}
	if c.Limited && num.Finite(c.Min) {
		stored.Min = &c.Min
	}
	if c.Limited && num.Finite(c.Max) {
		stored.Max = &c.Max
	}
	return stored
}

func (e *encoder) points(X sample.Sample) (stored storedPoints) {
	switch list := X.List.(type) {
	case []sample.Vec:
		stored = storedPoints{Offset: len(e.numbers) / 8, Count: len(list), Width: sample.Width(list)}
		for _, x := range list {
			for _, v := range x {
				e.numbers = binary.LittleEndian.AppendUint64(e.numbers, math.Float64bits(v))
			}
		}
	case []string:
		for _, s := range list {
			stored.Strings = append(stored.Strings, []byte(s))
		}
	default:
		stored.Values = exactJSON(X)
	}
	return stored
}

// exactJSON returns the points as JSON, and fails unless reading that gives them again.
func exactJSON(X sample.Sample) []byte {
	back := reflect.New(reflect.TypeOf(X.List))
	text, err := json.Marshal(X.List)
	if err == nil {
		err = json.Unmarshal(text, back.Interface())
	}
	if err != nil || !reflect.DeepEqual(back.Elem().Interface(), X.List) {
		fail.Now("points of type %v cannot be saved, because encoding/json does not bring them back unchanged; "+
			"export their fields, and keep their text valid UTF-8", X.PointType())
	}
	return text
}
