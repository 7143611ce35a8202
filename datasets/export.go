package datasets

import (
	"fmt"
	"math"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
	"github.com/kernelbook/kernelbook/kml"
)

// ExportLIBSVM is [kml.ExportLIBSVM] for a model that was trained on a set. It gives the
// model the labels that [Set.Save] writes to a LIBSVM file, so that svm-predict scores
// such a file as the model does. Those are the names of train's classes if all are
// numbers, and otherwise the class numbers.
//
// LIBSVM's labels are whole numbers of 32 bits, so a name such as 0.5 is an error. Indices
// count from 1, as they do in a saved set, even if train was read with [IndexBase] 0.
func ExportLIBSVM[T kml.Vec | kml.SparseVec](path string, model *kml.SVMModel[T], train Set[T, int]) error {
	converted, err := libsvm.Convert(model)
	if err != nil {
		return err
	}
	converted.Labels, err = libsvmLabels(converted.Labels, train.Classes)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return converted.Write(path)
}

// libsvmLabels returns the label that each of a model's classes has in a saved set.
func libsvmLabels(classes []int, names []string) ([]int, error) {
	const mend = "set Classes to nil, to use class numbers, and then save the data and export again"
	named := len(names) > 0
	useNames := named && allNumbers(names)
	var labels []int
	nameOf := map[float64]string{}
	for _, class := range classes {
		if named && (class < 0 || class >= len(names)) {
			return nil, fmt.Errorf("the model has the class %d, but the set's are numbered 0 to %d; "+
				"give the set that it was trained on", class, len(names)-1)
		}
		name := strconv.Itoa(class)
		if useNames {
			name = names[class]
		}
		label, err := strconv.ParseFloat(name, 64)
		if err != nil || label != math.Trunc(label) || label < math.MinInt32 || label > math.MaxInt32 {
			advice := mend
			if !useNames {
				advice = "number the classes from 0"
			}
			return nil, fmt.Errorf("the class %q is not a whole number of 32 bits, as LIBSVM needs; %s", name, advice)
		}
		if other, taken := nameOf[label]; taken {
			return nil, fmt.Errorf("the classes %q and %q are one number to LIBSVM; %s", other, name, mend)
		}
		nameOf[label] = name
		labels = append(labels, int(label))
	}
	return labels, nil
}
