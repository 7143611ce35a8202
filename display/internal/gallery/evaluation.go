package gallery

import (
	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/kml"
)

func ofEvaluation() map[string]display.Figure {
	moons, wine := datasets.Moons(200, 0.35, 1), datasets.Wine()
	svm := kml.SVM(kml.RBF(0.5))
	heldOut := kml.CrossValidate(svm).Positive(0).Run(moons.X, moons.Y)
	scaled := kml.KLR(kml.RBF(3)).Preprocess(kml.Standardize())
	importances := kml.CrossValidate(scaled).Metric(kml.ByLogLoss).Importances(wine.X, wine.Y)
	cv := kml.CrossValidate(svm).Metric(kml.ByF1)
	random := kml.Search(svm).LogUniform("C", 0.01, 100).LogUniform("sigma", 0.05, 5).Random(16)
	crash := datasets.Mcycle()
	axes := kml.Search(kml.SVR(kml.RBF(1))).Vary("sigma", 2, 4, 8).Vary("Epsilon", 1, 10).Vary("C", 10, 100, 1000)
	return map[string]display.Figure{
		"thresholds": display.Row(
			display.PrecisionRecall(heldOut.Truth(), heldOut.Decision()).Positive(0),
			display.Thresholds(heldOut.Thresholds())),
		"learning": display.Row(
			display.LearningCurve(cv.LearningCurve(moons.X, moons.Y)),
			display.Importances(importances.Names(wine.Features...))),
		"comparison": display.Comparison(cv.Compare(moons.X, moons.Y, kml.SVM(kml.Linear()), kml.KFD(kml.RBF(0.1)))),
		"searches": display.Row(
			display.Grid(random.Fit(moons.X, moons.Y).Grid()),
			display.Grid(axes.Fit(crash.X, crash.Y).Grid())),
	}
}
