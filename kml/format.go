package kml

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// This file is the model format, which docs/model-format.md describes.

const (
	magic         = "\x89KML\r\n\x1a\n"
	formatVersion = 1
	headerBytes   = 28
)

// header gives the lengths of a file's two sections.
type header struct{ text, numbers uint64 }

func (h header) size() uint64 { return headerBytes + h.text + 8*h.numbers + 4 }

func readHeader(data []byte) header {
	if len(data) == 0 || !strings.HasPrefix(magic, string(data[:min(len(data), len(magic))])) {
		failf("this is not a Kernelbook model; only files that kml.Save wrote can be loaded")
	}
	if len(data) < headerBytes {
		requireSize(uint64(len(data)), headerBytes)
	}
	if version := binary.LittleEndian.Uint32(data[8:]); version > formatVersion {
		failf("the model has format %d, which is newer than this release's %d; update Kernelbook", version, formatVersion)
	}
	h := header{binary.LittleEndian.Uint64(data[12:]), binary.LittleEndian.Uint64(data[20:])}
	requireIntact(h.text < 1<<50 && h.numbers < 1<<50, "its header is wrong")
	return h
}

func requireSize(got, want uint64) {
	if got < want {
		failf("the model is truncated: it has %d bytes of %d; copy or save it again", got, want)
	}
	requireIntact(got == want, "something follows its end")
}

func requireIntact(ok bool, fault string) {
	if !ok {
		failf("the model is damaged: %s; copy or save it again", fault)
	}
}

// storedModel is the text section.
type storedModel struct {
	state
	PointType string
	Kernel    storedKernel
	Basis     storedPoints
	Probe     []float64 `json:",omitempty"` // values of a kernel that holds a user's function
}

type storedKernel struct {
	Kind    string
	Name    string         `json:",omitempty"`
	Numbers []float64      `json:",omitempty"`
	Parts   []storedKernel `json:",omitempty"`
	Anchor  *storedPoints  `json:",omitempty"`
}

// storedPoints holds vectors in the section of numbers, strings as bytes, and
// other points as JSON.
type storedPoints struct {
	Offset, Count, Width int             `json:",omitempty"`
	Strings              [][]byte        `json:",omitempty"`
	Values               json.RawMessage `json:",omitempty"`
}

type encoder struct {
	numbers []byte
	users   map[string]*userFunction
}

func encodeModel(m *fitted) []byte {
	e := encoder{users: map[string]*userFunction{}}
	stored := storedModel{m.state, reflect.TypeOf(m.points.list).Elem().String(), e.kernel(m.basis.kernel), e.points(m.points), m.probe()}
	text, err := json.Marshal(stored)
	if err != nil {
		failf("the model cannot be saved: %w", err)
	}
	data := binary.LittleEndian.AppendUint32([]byte(magic), formatVersion)
	data = binary.LittleEndian.AppendUint64(data, uint64(len(text)))
	data = binary.LittleEndian.AppendUint64(data, uint64(len(e.numbers)/8))
	data = slices.Concat(data, text, e.numbers)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// probe returns a few values by which a function that is handed back can be recognised.
func (m *fitted) probe() (values []float64) {
	for _, j := range spread(m.basis.n, 4) {
		if m.basis.kernel.opaque {
			values = append(values, m.basis.at(0, m.basis, j))
		}
	}
	return values
}

func (e *encoder) kernel(k *expr) storedKernel {
	stored := storedKernel{Kind: k.kind, Numbers: k.numbers}
	if k.user != nil {
		if stored.Name = k.user.name; cmp.Or(e.users[stored.Name], k.user) != k.user {
			failf("the kernel has two functions called %q, which Load could not tell apart; give each its own name", stored.Name)
		}
		e.users[stored.Name] = k.user
	}
	if k.anchor.list != nil {
		stored.Anchor = new(e.points(k.anchor))
	}
	for _, part := range k.parts {
		stored.Parts = append(stored.Parts, e.kernel(part))
	}
	return stored
}

func (e *encoder) points(X sample) (stored storedPoints) {
	switch list := X.list.(type) {
	case []Vec:
		stored = storedPoints{Offset: len(e.numbers) / 8, Count: len(list), Width: widthOf(list)}
		for _, x := range list {
			e.numbers = appendFloats(e.numbers, x)
		}
	case []string:
		for _, s := range list {
			stored.Strings = append(stored.Strings, []byte(s))
		}
	default:
		text, err := json.Marshal(list)
		back := reflect.New(reflect.TypeOf(list))
		if err != nil || json.Unmarshal(text, back.Interface()) != nil || !reflect.DeepEqual(back.Elem().Interface(), list) {
			failf("points of type %v cannot be saved, because encoding/json does not bring them back unchanged; export their fields, and keep their text valid UTF-8", back.Type().Elem().Elem())
		}
		stored.Values = text
	}
	return stored
}

func appendFloats(data []byte, values []float64) []byte {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
	}
	return data
}

type decoder struct {
	numbers []byte
	parts   map[string]*expr
}

func decodeModel(data []byte, point reflect.Type, parts []any) *fitted {
	h := readHeader(data)
	requireSize(uint64(len(data)), h.size())
	body := data[:len(data)-4]
	requireIntact(crc32.ChecksumIEEE(body) == binary.LittleEndian.Uint32(data[len(body):]), "its checksum is wrong")
	var stored storedModel
	requireIntact(json.Unmarshal(body[headerBytes:][:h.text], &stored) == nil, "its description is not valid")
	if stored.PointType != point.String() {
		failf("the model is for points of type %s, not %v; load it with that type", stored.PointType, point)
	}
	d := decoder{body[headerBytes+h.text:], map[string]*expr{}}
	for i, part := range parts {
		k, ok := part.(interface{ expr() *expr })
		if !ok {
			failf("part %d is a %T; a part is a kernel made by Custom or Compose", i, part)
		}
		d.collect(k.expr())
	}
	m := stored.over(d.kernel(stored.Kernel, point, 0), d.points(stored.Basis, point))
	m.validate()
	if got := m.probe(); len(got) != len(stored.Probe) || floats.Distance(got, stored.Probe, 1) > 1e-9*floats.Norm(got, 1) {
		failf("the parts have the right names, but give other values than the kernel %s that was saved; hand back the same functions", m.basis.kernel.label)
	}
	return m
}

func (d decoder) collect(k *expr) {
	if k.user != nil {
		d.parts[strings.ToValidUTF8(k.user.name, "\ufffd")] = k
	}
	for _, part := range k.parts {
		d.collect(part)
	}
}

func (d decoder) kernel(stored storedKernel, point reflect.Type, depth int) *expr {
	requireIntact(depth < 1000, "its kernel is nested too deeply")
	e := &expr{numbers: stored.Numbers}
	inner := []reflect.Type{point, point}
	if stored.Kind == kindCustom || stored.Kind == kindCompose {
		part := d.parts[stored.Name]
		if part == nil || part.kind != stored.Kind || part.user.from != point {
			failf("the model needs its %s kernel %q, on points of type %v; pass it to Load as a part", stored.Kind, stored.Name, point)
		}
		if stored.Kind == kindCustom {
			return part
		}
		e.user, inner[0] = part.user, part.user.to
	}
	k, known := kinds[stored.Kind]
	if !known {
		failf("the model has a kernel of the kind %q, which is newer than this release; update Kernelbook", stored.Kind)
	}
	requireIntact((k.accepts == nil || k.accepts(point) || k.sparse && is[SparseVec](point)) && len(stored.Parts) == k.parts &&
		(len(e.numbers) == k.numbers || k.numbers < 0 && len(e.numbers) > 0) && (stored.Anchor != nil) == (stored.Kind == kindCenterOn),
		"its kernel is not valid")
	if stored.Kind == kindTensor {
		inner = []reflect.Type{point.Field(0).Type, point.Field(1).Type}
	}
	if stored.Anchor != nil {
		e.anchor = d.points(*stored.Anchor, point)
	}
	for i, part := range stored.Parts {
		e.parts = append(e.parts, d.kernel(part, inner[i], depth+1))
	}
	return k.build(e)
}

func (d decoder) points(stored storedPoints, point reflect.Type) sample {
	const fault = "its points are not valid"
	switch {
	case is[Vec](point):
		left := len(d.numbers)/8 - stored.Offset
		requireIntact(stored.Offset >= 0 && stored.Width > 0 && stored.Count > 0 && stored.Count <= left/stored.Width, fault)
		X := linalg.NewMatrix(stored.Count, stored.Width)
		for i := range X.Data {
			X.Data[i] = math.Float64frombits(binary.LittleEndian.Uint64(d.numbers[8*(stored.Offset+i):]))
		}
		return sample{linalg.Rows(X)}
	case is[string](point):
		var list []string
		for _, s := range stored.Strings {
			list = append(list, string(s))
		}
		return sample{list}
	}
	list := reflect.New(reflect.SliceOf(point))
	requireIntact(json.Unmarshal(stored.Values, list.Interface()) == nil, fault)
	return sample{list.Elem().Interface()}
}

// validate checks every length and index that a model's methods rely on.
func (m *fitted) validate() {
	within := func(list []int, n int) bool {
		return !slices.ContainsFunc(list, func(i int) bool { return i < 0 || i >= n })
	}
	ascending := func(list []int) bool {
		return slices.IsSorted(list) && len(slices.Compact(slices.Clone(list))) == len(list)
	}
	n, terms, classes := m.basis.n, len(m.Terms), len(m.Classes)
	ok := n > 0 && terms > 0 && (len(m.Support) == n || len(m.Support) == 0 && n == 1) && within(m.Support, m.Rows) && ascending(m.Classes)
	for _, t := range m.Terms {
		ok = ok && len(t.Coef) <= len(m.Support) && (t.At == nil || len(t.At) == len(t.Coef)) && within(t.At, n) && ascending(t.At)
	}
	switch m.Model {
	case modelSVM:
		ok = ok && terms == classes*(classes-1)/2 && len(m.Pairs) == terms && len(m.Support) == n
	case modelKLR:
		ok = ok && (classes == 2 && terms == 1 || classes > 2 && terms == classes)
	case modelKFD:
		ok = ok && terms == classes-1 && len(m.Eigenvalues) == terms && len(m.Groups) == n && within(m.Groups, classes) &&
			len(m.Centres) == classes && !slices.ContainsFunc(m.Centres, func(c Vec) bool { return len(c) != terms })
	case modelRidge, modelGP, modelSVR, modelOneClass:
		ok = ok && terms == 1 && classes == 0
	case modelPCA, modelKMeans:
	default:
		failf("the model is of the kind %q, which is newer than this release; update Kernelbook", m.Model)
	}
	requireIntact(ok && (!m.Calibrated || m.Model == modelSVM), "its parts do not fit together")
}
