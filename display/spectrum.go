package display

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// Spectrum draws the eigenvalues of Gram matrices, PCA models or Mercer expansions on a
// logarithmic axis, with the share of their sum so far as a dashed line. A negative
// eigenvalue is drawn at its size, as a hollow marker that points down. Those that
// cannot be told from 0 are left out, and counted in a note.
func Spectrum(of ...interface{ Eigenvalues() []float64 }) Figure {
	return newFigure(func() func(look) panel {
		if len(of) == 0 || slices.ContainsFunc(of, func(source interface{ Eigenvalues() []float64 }) bool { return source == nil }) {
			failf("Spectrum needs at least one matrix or model, and none that is nil")
		}
		spectra := make([]spectrum, len(of))
		for n, source := range of {
			λ := slices.Clone(source.Eigenvalues())
			slices.SortFunc(λ, func(a, b float64) int { return cmp.Compare(b, a) })
			lo, hi := extent(λ)
			floor := 8 * 0x1p-52 * math.Sqrt(float64(len(λ))) * max(hi, -lo)
			if K, ok := source.(*kml.Gram); ok {
				floor = K.Tolerance()
			}
			spectra[n] = newSpectrum(λ, floor)
		}
		return func(l look) panel { return spectraPanel(spectra, l.names) }
	})
}

const cumulativeShare = "cumulative share"

func spectraPanel(spectra []spectrum, names []string) panel {
	p := panel{kind: "a spectrum", axes: [2]axis{{label: "rank", whole: true}, {label: "eigenvalue", log: true}}}
	var negatives []layer
	for n, s := range spectra {
		l := s.layer()
		if len(spectra) > 1 {
			l.name = "spectrum " + strconv.Itoa(n+1)
		}
		if n < len(names) {
			l.name = names[n]
		}
		p.layers = append(p.layers, l, s.shareLayer())
		if s.negative[0] != nil {
			negatives = append(negatives, s.negativeLayer())
		}
		if s.zeros > 0 {
			p.notes = append(p.notes, s.zerosNote(l.name))
		}
	}
	key := layer{name: cumulativeShare, style: neutral, dashed: true, draw: func(*canvas, layer) {}}
	p.layers = slices.Concat(p.layers, negatives, []layer{key})
	return p
}

// spectrum holds ranks and sizes.
type spectrum struct {
	positive, negative [2][]float64
	zeros              int
}

func newSpectrum(λ []float64, floor float64) (s spectrum) {
	for i, v := range λ {
		switch {
		case v > floor:
			s.positive[0], s.positive[1] = append(s.positive[0], float64(i+1)), append(s.positive[1], v)
		case v < -floor:
			s.negative[0], s.negative[1] = append(s.negative[0], float64(i+1)), append(s.negative[1], -v)
		default:
			s.zeros++
		}
	}
	return s
}

// zerosNote explains why some eigenvalues are missing from the figure.
func (s spectrum) zerosNote(name string) string {
	all := s.zeros + len(s.positive[0]) + len(s.negative[0])
	subject := fmt.Sprintf("%d of the %d eigenvalues", s.zeros, all)
	if name != "" {
		subject += " of " + name
	}
	if s.zeros == 1 {
		return subject + " is 0, apart from rounding, so the log scale cannot show it."
	}
	return subject + " are 0, apart from rounding, so the log scale cannot show them."
}

// shares returns the share of the positive eigenvalues' sum that the first few make up.
func (s spectrum) shares() []float64 {
	sizes := s.positive[1]
	shares := floats.CumSum(make([]float64, len(sizes)), sizes)
	for i := range shares {
		shares[i] /= shares[len(shares)-1]
	}
	return shares
}

func (s spectrum) layer() layer {
	ranks, sizes := s.positive[0], s.positive[1]
	return layer{series: true, key: keyDot, xs: ranks, ys: sizes, draw: func(c *canvas, l layer) {
		style, shares := l.style.marker(markerSize(len(sizes), 3.5)), s.shares()
		style.Stroke = scene.Color{}
		c.markers(style, ranks, sizes, func(i int) string {
			rank := subscripts.Replace(strconv.Itoa(i + 1))
			return fmt.Sprintf("λ%s = %s\n%.4g%% so far", rank, number(sizes[i]), 100*shares[i])
		})
	}}
}

// shareLayer is the cumulative share, in the colour of its spectrum.
func (s spectrum) shareLayer() layer {
	return layer{name: cumulativeShare, echo: true, key: keyNone, draw: func(c *canvas, l layer) {
		c.Shares = true
		var path []geom.Point
		for i, share := range s.shares() {
			rank := s.positive[0][i]
			if at := c.x.share(rank); at >= 0 && at <= 1 {
				path = append(path, geom.Point{X: rank, Y: share})
			}
		}
		if len(path) < 2 {
			return
		}
		style := scene.Style{Stroke: l.style.color.Fade(0.7), Width: 1.3, Dashed: true}
		paths := [][]geom.Point{geom.Simplify(path, 1e-5)}
		c.Layers = append(c.Layers, scene.Layer{Kind: scene.Line, Style: style, Paths: paths, OnShares: true})
	}}
}

func (s spectrum) negativeLayer() layer {
	l := layer{name: "negative, at its size", key: keyHollow, xs: s.negative[0], ys: s.negative[1]}
	l.draw = func(c *canvas, l layer) {
		c.markers(hollowStyle, l.xs, l.ys, func(i int) string { return "λ = " + number(-l.ys[i]) })
	}
	return l
}
