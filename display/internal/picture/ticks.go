package picture

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// roundTicks is a plot.Ticker that steps by 1, 2 or 5 times a power of ten. Unlike the
// library's tickers, it suits the number of ticks to the length of the axis.
type roundTicks struct {
	log, whole bool
	vertical   bool
	length     vg.Length // of the axis
	style      text.Style
}

func (r roundTicks) Ticks(lo, hi float64) []plot.Tick {
	about := max(3, float64(r.length/r.style.Font.Size)/5.8)
	if r.vertical {
		about = max(2, min(5, float64(r.length/r.style.Font.Size)/2.5))
	}
	ticks := linearTicks(lo, hi, about, r.whole)
	axis := plot.Axis{Min: lo, Max: hi, Scale: wideScale{}}
	if r.log && lo > 0 {
		axis.Scale = plot.LogScale{}
		if hi/lo >= 5 {
			ticks = logTicks(math.Log10(lo), math.Log10(hi), about)
		}
	}
	for i := range ticks {
		// Rounding can leave a tick just beyond an end, where the library would drop it.
		ticks[i].Value = min(max(ticks[i].Value, lo), hi)
	}
	extent := r.style.Height
	if !r.vertical {
		extent = func(label string) vg.Length { return r.style.Width(label) + 6*pixel }
	}
	return thin(ticks, axis, r.length, extent)
}

// linearTicks returns about so many round values from lo to hi.
func linearTicks(lo, hi, about float64, whole bool) []plot.Tick {
	const slack, most = 1e-9, 50
	step := scene.RoundStep(hi/about - lo/about)
	if whole {
		step = max(step, 1)
	}
	size := max(math.Abs(lo), math.Abs(hi))
	lastDigit := math.Floor(math.Log10(step) + slack)
	var ticks []plot.Tick
	for n := math.Ceil(lo/step - slack); n <= hi/step+slack && len(ticks) < most; n++ {
		value := n * step
		if value == 0 {
			value = 0 // and not −0
		}
		label := strconv.FormatFloat(value, 'f', int(max(0, -lastDigit)), 64)
		if size >= 1e6 || size < 1e-3 {
			label = strconv.FormatFloat(value, 'g', int(math.Log10(size)-lastDigit)+1, 64)
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: strings.ReplaceAll(label, "-", "−")})
	}
	return ticks
}

// logTicks returns about so many round values whose logarithms are from lo to hi.
func logTicks(lo, hi, about float64) []plot.Tick {
	const slack = 1e-9
	leads := []float64{1}
	step := int(math.Ceil((hi - lo) / (about + 1)))
	if hi-lo < max(1.5, min(2.4, about/2)) {
		leads = []float64{1, 2, 5}
		step = 1
	}
	asPowers := lo < -3.5 || hi > 4
	var ticks []plot.Tick
	for exponent := step * int(math.Floor(lo/float64(step))); float64(exponent) <= hi+slack; exponent += step {
		for _, lead := range leads {
			at := float64(exponent) + math.Log10(lead)
			if at < lo-slack || at > hi+slack {
				continue
			}
			value := lead * math.Pow10(exponent)
			label := strconv.FormatFloat(value, 'f', max(0, -exponent), 64)
			if asPowers {
				label = power(lead, exponent)
			}
			ticks = append(ticks, plot.Tick{Value: value, Label: label})
		}
	}
	return ticks
}

// power writes a number such as 10⁻³ or 2×10⁵.
func power(lead float64, exponent int) string {
	raised := strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']
	}, strconv.Itoa(exponent))
	if lead == 1 {
		return "10" + raised
	}
	return strconv.Itoa(int(lead)) + "×10" + raised
}

// thin keeps every nth tick, for the least n at which no labels overlap. The ticks are in
// order, and extent gives the room that a label takes along the axis.
func thin(ticks []plot.Tick, axis plot.Axis, length vg.Length, extent func(label string) vg.Length) []plot.Tick {
	for stride := 1; stride < len(ticks); stride++ {
		var kept []plot.Tick
		for i := 0; i < len(ticks); i += stride {
			kept = append(kept, ticks[i])
		}
		if apart(kept, axis, length, extent) {
			return kept
		}
	}
	return ticks[:min(1, len(ticks))]
}

// apart reports whether no label overlaps the next.
func apart(ticks []plot.Tick, axis plot.Axis, length vg.Length, extent func(label string) vg.Length) bool {
	for i := 1; i < len(ticks); i++ {
		needed := (extent(ticks[i-1].Label) + extent(ticks[i].Label)) / 2
		if distance(ticks[i-1], ticks[i], axis, length) < needed {
			return false
		}
	}
	return true
}

// distance returns how far apart two ticks lie on an axis of the given length.
func distance(a, b plot.Tick, axis plot.Axis, length vg.Length) vg.Length {
	return vg.Length(math.Abs(axis.Norm(a.Value)-axis.Norm(b.Value))) * length
}

// wideScale is a linear scale that works even if the length of its range overflows.
type wideScale struct{}

func (wideScale) Normalize(lo, hi, x float64) float64 { return (x/2 - lo/2) / (hi/2 - lo/2) }
