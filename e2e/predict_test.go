package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func TestPredictWritesAllOrNothing(t *testing.T) {
	const good = "id;b;a\nu;0,5;0\nv;5;5\n"
	dir := folder(t, map[string]string{
		"train.csv": "a,b,kind\n0,0,low\n1,0,low\n5,5,high\n6,5,high\n",
		"good.csv":  good,
		"gap.csv":   "a,b\n0,0\n5,\n",
	})
	train := kml.Must(datasets.Load(filepath.Join(dir, "train.csv")))
	svm := kml.SVM(kml.RBF(3)).Fit(train.X, train.Y)
	must(t, datasets.SaveModel(filepath.Join(dir, "model.kml"), svm, train))
	must(t, kml.Save(filepath.Join(dir, "plain.kml"), svm))

	const want = "prediction,id\nlow,u\nhigh,v\n"
	holds(t, run(t, dir, "predict", "-id", "id", "model.kml", "good.csv"), want)
	run(t, dir, "predict", "-id", "0", "-o", "out.csv", "model.kml", "good.csv")
	holds(t, run(t, dir, "predict", "-fill-mean", "model.kml", "gap.csv"), "Note: Filled in 1 missing value")

	for advice, args := range map[string][]string{
		"-fill-mean":    {"-o", "out.csv", "model.kml", "gap.csv"},
		"SaveModel":     {"-o", "out.csv", "plain.kml", "good.csv"},
		"would replace": {"-o", "good.csv", "model.kml", "good.csv"},
	} {
		out, err := try(dir, append([]string{"predict"}, args...)...)
		if err == nil {
			t.Errorf("%v succeeded", args)
		}
		holds(t, out, advice)
	}
	if read(filepath.Join(dir, "out.csv")) != want || read(filepath.Join(dir, "good.csv")) != good {
		t.Error("a run that failed changed a file")
	}
	if files := kml.Must(os.ReadDir(dir)); len(files) != 6 {
		t.Errorf("the folder has %v", files)
	}
}
