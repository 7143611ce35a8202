package kml_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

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

func ExampleRBF() {
	k := kml.RBF(2).Plus(kml.Linear().Scale(3))
	fmt.Printf("%s is %.4f\n", k.Name(), k.Eval(kml.Vec{1}, kml.Vec{3})) // e^−½ + 9
	// Output: RBF(2) + 3 × Linear() is 9.6065
}

func ExampleCustom() {
	brownian := kml.Custom("min", func(s, t float64) float64 { return min(s, t) })
	fmt.Println(brownian.Conforms([]float64{1, 2, 5}), brownian.Gram([]float64{1, -2}).IsPSD())
	// Output: <nil> false
}

func ExampleCompose() {
	words := kml.Compose("words", kml.Jaccard[string](), strings.Fields)
	fmt.Println(words.Eval("the cat sat", "the cat ran"))
	// Output: 0.5
}

func ExamplePrecomputed() {
	k := kml.Precomputed(mat.NewDense(3, 3, []float64{2, 0, 0, 0, 2, 1, 0, 1, 2}))
	fmt.Println(kml.SVM(k).Fit([]kml.Index{0, 1}, []int{7, 8}).Predict([]kml.Index{2}))
	// Output: [8]
}

func ExampleSparse() {
	x, z := kml.SparseVec{Index: []int{0, 1e9}, Value: []float64{1, 2}}, kml.SparseVec{Index: []int{1e9}, Value: []float64{3}}
	fmt.Println(kml.Sparse(kml.Poly(2, 1)).Eval(x, z))
	// Output: 49
}

func ExampleKernel_Mercer() {
	expansion := kml.Poly(1, 1).Mercer(kml.GaussLegendre(-1, 1, 10)) // 1 + xz: ∫1 = 2 and ∫x² = ⅔
	fmt.Println(expansion)
	// Output: Mercer expansion of 2 terms, with eigenvalues from [2 0.6667]
}

func ExampleKernel_Nystrom() {
	φ := kml.Poly(2, 1).Nystrom(kml.Scalars(0, 1, 2, 3)) // three landmarks span the quadratics
	fmt.Printf("%d %.3f\n", φ.Dim(), φ.Kernel().Eval(kml.Vec{4}, kml.Vec{5}))
	// Output: 3 441.000
}

func ExampleSVMModel_KKT() {
	fmt.Println(kml.SVM(kml.Linear()).Fit(kml.Scalars(-1, 1), []int{0, 1}).KKT())
	// Output: balance 0, feasibility 0, slackness 0
}

func ExampleKFD() {
	X := []kml.Vec{{0, 0}, {0, 1}, {1, 0}, {1, 1}}
	fmt.Println(kml.KFD(kml.Linear()).Fit(X, []int{0, 0, 1, 1}).Predict([]kml.Vec{{0.4, 9}, {0.6, -9}}))
	// Output: [0 1]
}

func ExampleSVR() {
	svr := kml.SVR(kml.Linear()).C(100).Epsilon(1).Fit(kml.Scalars(0, 4), []float64{0, 10})
	fmt.Printf("%.2f\n", svr.Predict(kml.Scalars(0, 4))) // the flattest line within ε of both
	// Output: [1.00 9.00]
}

func ExampleGP() {
	gp, at := kml.GP(kml.RBF(1)).Noise(1).Fit(kml.Scalars(0), []float64{4}), kml.Scalars(0, 100)
	fmt.Printf("%.2f %.2f\n", gp.Predict(at), gp.Variance(at))
	// Output: [2.00 0.00] [0.50 1.00]
}

func ExampleOneClass() {
	cloud := datasets.Blobs(200, 1, 1, kml.Vec{0, 0})
	fmt.Println(kml.OneClass(kml.RBF(3)).Nu(0.1).Fit(cloud.X).Predict([]kml.Vec{{0, 0}, {5, 5}}))
	// Output: [1 -1]
}

func ExampleKMeans() {
	fmt.Println(kml.KMeans(kml.Linear()).Clusters(2).Fit(kml.Scalars(0, 10, 1, 11)).Labels())
	// Output: [0 1 0 1]
}

func ExampleCrossValidate() {
	apart := datasets.Blobs(30, 0.1, 1)
	fmt.Println(kml.CrossValidate(kml.SVM(kml.RBF(1))).Folds(3).Run(apart.X, apart.Y).Scores())
	// Output: [1 1 1]
}

func ExampleSearchResult_Grid() {
	apart := datasets.Blobs(30, 0.1, 1)
	fmt.Println(kml.Search(kml.SVM(kml.RBF(1))).Regularizers(1, 10).Fit(apart.X, apart.Y).Grid())
	// Output:
	//   accuracy  C = 1  C = 10
	//   RBF(1)    1      1
}

func ExampleMMD() {
	here, there := datasets.Blobs(30, 1, 1, kml.Vec{0}), datasets.Blobs(30, 1, 2, kml.Vec{5})
	fmt.Println(kml.MMD(kml.RBF(1)).Permutations(99).Run(here.X, there.X).PValue()) // the least that 99 shuffles can give
	// Output: 0.01
}

func ExampleSave() {
	dir := kml.Must(os.MkdirTemp("", "models"))
	defer func() { _ = os.RemoveAll(dir) }()
	iris, path := datasets.Iris(), filepath.Join(dir, "iris.kml")
	if err := kml.Save(path, kml.SVM(kml.RBF(2)).Preprocess(kml.Standardize()).Fit(iris.X, iris.Y)); err != nil {
		panic(err)
	}
	svm := kml.Must(kml.Load[*kml.SVMModel[kml.Vec]](path))
	fmt.Println(iris.Classes[svm.Predict([]kml.Vec{{5.1, 3.5, 1.4, 0.2}})[0]])
	// Output: setosa
}
