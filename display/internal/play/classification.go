package play

import (
	"fmt"
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/kml"
)

type svmModel = kml.SVMModel[kml.Vec]

func (s State) drawClassification(model Classifier) Drawing {
	var d Drawing
	if len(model.Classes()) == 2 {
		d = s.drawTwoClasses(model)
	} else {
		d = s.drawManyClasses(model)
	}
	if svm, isSVM := model.(*svmModel); isSVM {
		d.Support = svm.Support()
		d.Facts = slices.Insert(d.Facts, 0, fmt.Sprintf("%d support vectors", len(d.Support)))
	}
	right := math.Round(model.Accuracy(s.X(), s.Y()) * float64(len(s.Points)))
	d.Facts = append(d.Facts, fmt.Sprintf("%.0f of %d points right", right, len(s.Points)))
	return d
}

// classOf returns the index of the class that has the label.
func (s State) classOf(label int) int {
	return slices.IndexFunc(s.Classes, func(c Class) bool { return c.Label == label })
}

func (s State) drawTwoClasses(model Classifier) (d Drawing) {
	values := model.Decision(s.pointsAt(grid.Nodes()))
	above := grid.Above(values, math.SmallestNonzeroFloat64)
	below := grid.Above(negated(values), 0)
	d.Shapes = []Shape{
		newShape("region", s.classOf(model.Classes()[0]), below.Outline...),
		newShape("region", s.classOf(model.Classes()[1]), above.Outline...),
		newShape("boundary", 0, above.Border...),
	}
	for _, decision := range model.Decision(s.X()) {
		d.Tips = append(d.Tips, "f(x) + b = "+number(decision))
	}

	switch model := model.(type) {
	case *svmModel:
		margins := slices.Concat(grid.Above(values, -1).Border, grid.Above(values, 1).Border)
		d.Shapes = append(d.Shapes, newShape("margin", 0, margins...))
		d.Facts = []string{"margin " + number(model.Margin())}
		for i, α := range model.Alpha() {
			d.Tips[i] += ", α = " + number(α)
		}
	case *kml.KLRModel[kml.Vec]:
		d.Facts = []string{"objective " + number(model.Objective())}
		for i, probabilities := range model.Proba(s.X()) {
			own := slices.Index(model.Classes(), s.Classes[s.Labels[i]].Label)
			d.Tips[i] += ", P(its class) = " + number(probabilities[own])
		}
	case *kml.KFDModel[kml.Vec]:
		d.Facts = []string{"Rayleigh quotient " + number(model.Rayleigh())}
	}
	return d
}

func (s State) drawManyClasses(model Classifier) (d Drawing) {
	regions := grid.Regions(func(places []geom.Point) []int { return model.Predict(s.pointsAt(places)) })
	var borders [][]geom.Point
	for i, class := range s.Classes {
		d.Shapes = append(d.Shapes, newShape("region", i, regions[class.Label].Outline...))
		borders = append(borders, regions[class.Label].Border...)
	}
	d.Shapes = append(d.Shapes, newShape("boundary", 0, borders...))
	for _, label := range model.Predict(s.X()) {
		d.Tips = append(d.Tips, "predicted: "+s.Classes[s.classOf(label)].Name)
	}
	return d
}
