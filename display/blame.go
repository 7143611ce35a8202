package display

import "github.com/kernelbook/kernelbook/internal/origin"

// A step is the call, in a cell, that made a figure. Outside our kernel, figures have none.
type step struct {
	made   origin.Stack
	before *Figure // the figure whose method was called, or nil
}

func stepFrom(before *Figure) *step {
	made := origin.Here()
	if made == nil {
		return nil
	}
	return &step{made: made, before: before}
}

// blame returns the call that caused an error in showing a value.
//
// Some mistakes, such as too few names, come to light only when the figure is drawn. To find
// the call that made one, blame draws the figure's earlier forms, until one lacks the error.
func blame(value any, err error) origin.Stack {
	raised := origin.Of(err)
	figure, isFigure := value.(Figure)
	if !isFigure || figure.err != nil || figure.playground != nil || !raised.SameLine(origin.Here()) {
		return raised
	}
	failsAlike := func(f Figure) bool {
		other := f.Err()
		return other != nil && other.Error() == err.Error()
	}
	for _, leaf := range figure.leaves() {
		var guilty *step
		for f := &leaf; f != nil && f.step != nil && failsAlike(*f); f = f.step.before {
			guilty = f.step
		}
		if guilty != nil {
			return guilty.made
		}
	}
	return raised
}
