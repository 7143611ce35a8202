package kml

// Grid holds the cross-validated scores of a [Search], ready to draw.
type Grid struct {
	_               [0]func()
	Kernels         []string  // the name of each kernel tried
	Regularizer     string    // the regulariser's symbol, such as "C" or "λ"
	Regularizers    []float64 // its values
	Metric          string    // the name of the score
	Mean, StdErr    []Vec     // by kernel, then by regulariser: the mean over folds and its standard error
	BestKernel      int       // the row of the winner
	BestRegularizer int       // its column
}
