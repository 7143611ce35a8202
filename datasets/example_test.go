package datasets_test

import (
	"fmt"

	"github.com/kernelbook/kernelbook/datasets"
)

func ExampleSet_Split() {
	train, test := datasets.Iris().Split(0.2, 1)
	fmt.Println(train.Len(), test.Len(), test.Only("setosa").Len())
	// Output: 120 30 10
}

func ExampleLoad() {
	set, err := datasets.Load("data/iris.csv", datasets.Columns("petal_length", "petal_width"))
	fmt.Println(set.X[0], set.Classes, err)
	// Output: [1.4 0.2] [setosa versicolor virginica] <nil>
}

func ExampleXOR() {
	corners := datasets.XOR(4, 0, 1)
	fmt.Println(corners.X, corners.Y)
	// Output: [[1 1] [-1 1] [-1 -1] [1 -1]] [0 1 0 1]
}
