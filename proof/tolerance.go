package proof

import "fmt"

// defaultTolerance is relative.
const defaultTolerance = 1e-9

// tolerance is either a share of the larger side, or an absolute amount.
type tolerance struct{ relative, absolute float64 }

func (t tolerance) String() string {
	switch {
	case t.relative > 0:
		return fmt.Sprintf("%.2g × size", t.relative)
	case t.absolute > 0:
		return fmt.Sprintf("%.2g", t.absolute)
	}
	return "exact"
}

// badness says how near a comparison is to failing, or how far past it. allowed is
// the excess at which it fails, and size is that of the larger side.
func (t tolerance) badness(excess, allowed, size float64) float64 {
	if t.relative == 0 {
		return excess - allowed
	}
	if size == 0 {
		return 0
	}
	// The share is ±1 if one side is zero. Sides of opposite signs count the same, so
	// that the sign of a rounding error in that zero does not choose the worst trial.
	return min(max(excess/size, -1), 1)
}

// withTolerance returns p with another tolerance. It panics if that would make every step hold, or none.
func (p *Proof) withTolerance(t tolerance) *Proof {
	size := t.relative + t.absolute // one of them is 0
	if size < 0 || !finite(size) || t.relative >= 1 {
		panic(fmt.Sprintf("a tolerance of %v lets anything or nothing pass", size))
	}
	return &Proof{record: p.record, tolerance: t, hint: p.hint}
}

// Within returns p with an absolute tolerance for the steps taken through it:
// p.Within(1e-12).Equal(…). A comparison with zero needs one, as does a solver's
// result or a Monte Carlo estimate. The default is [Proof.Relative] of 1e-9.
func (p *Proof) Within(amount float64) *Proof { return p.withTolerance(tolerance{absolute: amount}) }

// Relative returns p with a tolerance that is a share of the larger side; for
// vectors and matrices, of their largest entry.
func (p *Proof) Relative(share float64) *Proof { return p.withTolerance(tolerance{relative: share}) }
