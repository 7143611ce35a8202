package kml

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
	"github.com/kernelbook/kernelbook/internal/methods/modelfile"
)

// ExportLIBSVM writes an SVM in the model format of LIBSVM, for its svm-predict.
//
// The file's labels are the ints that Fit was given. For a set of package datasets those
// are class numbers from 0, and not the labels in its file, so svm-predict would count
// right answers as wrong: export such a model with datasets.ExportLIBSVM.
//
// The kernel must be [Linear], [Poly], [RBF], [RBFGamma] or [Sigmoid], perhaps made
// [Sparse], and perhaps multiplied by [Kernel.Scale]. Sums, products and powers that come
// to such a kernel are exported too. Feature j has LIBSVM's index j + 1. LIBSVM gives
// tied votes to the first class, where this package compares margins.
//
// If the model scales its features, that scaling goes to path + ".range", and data
// must pass through "svm-scale -r" with that file first.
func ExportLIBSVM[T Vec | SparseVec](path string, model *SVMModel[T]) error {
	converted, err := toLIBSVM(model)
	if err != nil {
		return err
	}
	for _, label := range converted.Labels {
		if label != int(int32(label)) {
			return fail.Errorf("LIBSVM's labels have 32 bits, but the model's are %v; number the classes from 0",
				converted.Labels)
		}
	}
	return converted.Write(path)
}

func init() { libsvm.Convert = toLIBSVM }

// toLIBSVM takes a *SVMModel of any type of point.
func toLIBSVM(model any) (converted *libsvm.Model, err error) {
	if reflect.ValueOf(model).IsNil() {
		return nil, fail.Errorf("ExportLIBSVM needs a model, not nil")
	}
	err = Try(func() { converted = modelfile.ToLIBSVM(model.(storable).slot().outcome.core()) })
	return converted, err
}
