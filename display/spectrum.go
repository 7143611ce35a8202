package display

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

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
	return newFigure(func() func(look) plot {
		if len(of) == 0 || slices.ContainsFunc(of, func(source interface{ Eigenvalues() []float64 }) bool { return source == nil }) {
			failf("Spectrum needs at least one matrix or model, and none that is nil")
		}
		p := plot{kind: "a spectrum", shares: true, axes: [2]axis{{label: "rank", whole: true}, {label: "eigenvalue", log: true}}}
		var zeros []string
		var negatives []layer
		for n, source := range of {
			λ := slices.Clone(source.Eigenvalues())
			slices.SortFunc(λ, func(a, b float64) int { return cmp.Compare(b, a) })
			lo, hi := extent(λ)
			floor := 8 * 0x1p-52 * math.Sqrt(float64(len(λ))) * max(hi, -lo)
			if K, ok := source.(*kml.Gram); ok {
				floor = K.Tolerance()
			}
			s := newSpectrum(λ, floor)
			l := s.layer()
			if len(of) > 1 {
				l.name = "spectrum " + strconv.Itoa(n+1)
			}
			p.layers, zeros = append(p.layers, l), append(zeros, fmt.Sprintf("%d of %d", s.zeros, len(λ)))
			if s.negative[0] != nil {
				negatives = append(negatives, s.negativeLayer())
			}
		}
		if slices.ContainsFunc(zeros, func(count string) bool { return count[0] != '0' }) {
			p.notes = []string{"Zero to rounding, and not drawn: " + strings.Join(zeros, "; ") + "."}
		}
		key := layer{name: "cumulative share", style: neutral, dashed: true, draw: func(*canvas, layer) {}}
		p.layers = append(append(p.layers, negatives...), key)
		return func(look) plot { return p }
	})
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

func (s spectrum) layer() layer {
	ranks, sizes := s.positive[0], s.positive[1]
	return layer{series: true, key: keyDot, xs: ranks, ys: sizes, draw: func(c *canvas, l layer) {
		shares, total := floats.CumSum(make([]float64, len(sizes)), sizes), floats.Sum(sizes)
		var path []geom.Point
		for i := range shares {
			path = append(path, geom.Point{X: c.x.at(ranks[i]), Y: c.share(shares[i] / total)})
		}
		c.add(scene.Mark{Paths: c.clip(path), Stroke: l.style.color.Fade(0.7), Width: 1.3, Dashed: true})
		shown, at := c.thin(ranks, sizes)
		var tips []string
		for _, i := range shown {
			tips = append(tips, fmt.Sprintf("λ%s = %s\n%.4g%% so far", subscripts.Replace(strconv.Itoa(i+1)), number(sizes[i]), 100*shares[i]/total))
		}
		m := dots(l.style, at, tips, min(9, max(4, 12-3.5*math.Log10(float64(len(sizes)+1)))))
		m.Stroke = scene.Color{}
		c.add(m)
	}}
}

func (s spectrum) negativeLayer() layer {
	l := layer{name: "negative, at its size", key: keyHollow, xs: s.negative[0], ys: s.negative[1]}
	l.draw = func(c *canvas, l layer) {
		shown, at := c.thin(l.xs, l.ys)
		m := hollow(at)
		for _, i := range shown {
			m.Dots.Tips = append(m.Dots.Tips, "λ = "+number(-l.ys[i]))
		}
		c.add(m)
	}
	return l
}

func hollow(at []geom.Point) scene.Mark {
	return scene.Mark{Dots: &scene.Dots{At: at, Symbol: scene.Wedge, Size: 8}, Stroke: scene.RGB(0xc00000, 0xff6b6b), Width: 1.3}
}
