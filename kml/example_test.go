package kml_test

import (
	"fmt"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func ExampleKernel_Gram() {
	K := kml.Linear().Gram(kml.Scalars(0, 1, 5)).Center()
	fmt.Printf("%v\ntotal variance %.3f\n", K, K.TotalVariance())
	// Output:
	// ⎡ 4   2  -6⎤
	// ⎢ 2   1  -3⎥
	// ⎣-6  -3   9⎦
	// total variance 4.667
}

func ExampleKernel_Span() {
	k := kml.Poly(2, 1)
	f := k.Span(kml.Scalars(1, 2), kml.Vec{1, -1})
	fmt.Println(f.Eval(kml.Vec{3}), f.Inner(k.Section(kml.Vec{3})))
	// Output: -33 -33
}

func ExampleSVM() {
	svm := kml.SVM(kml.Linear()).HardMargin().Fit(kml.Scalars(1, 3, 4), []int{0, 1, 1})
	fmt.Println(svm.Predict(kml.Scalars(0, 9)), svm.Support(), svm.Margin())
	// Output: [0 1] [0 1] 1
}

func ExampleKLR() {
	klr := kml.KLR(kml.KMer(2)).Fit([]string{"aaaa", "bbbb"}, []int{0, 1})
	fmt.Printf("%.2f\n", klr.Proba([]string{"aabb"}))
	// Output: [[0.50 0.50]]
}

func ExampleRidge() {
	X := kml.Scalars(-1, 0, 1)
	fmt.Printf("%.2f\n", kml.Ridge(kml.Linear()).Lambda(1).Fit(X, []float64{99, 100, 101}).Predict(X))
	// Output: [99.33 100.00 100.67]
}

func ExamplePCA() {
	X := []kml.Vec{{0, 0}, {3, 4}, {15, 20}}
	fmt.Printf("%.0f\n", kml.PCA(kml.Linear()).Components(1).Fit(X).Transform(X))
	// Output: [[-10] [-5] [15]]
}

func ExampleSearch() {
	rings := datasets.Circles(100, 0.05, 1)
	best := kml.Search(kml.SVM(kml.Linear())).Kernels(kml.Linear(), kml.Poly(2, 0)).Regularizers(1, 10).Fit(rings.X, rings.Y)
	fmt.Println(best.Model().Kernel(), best.Score())
	// Output: ⟨x, z⟩^2 1
}

func ExampleTry() {
	K := kml.RBF(-1).Gram(kml.Scalars(1, 2)).Center()
	fmt.Println(kml.Try(func() { K.Trace() }))
	// Output: kml: RBF's width σ is -1; give a finite number above 0
}
