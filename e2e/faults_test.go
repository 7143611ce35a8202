//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

// child runs the calling test again in a process of its own, with a value in CHILD.
func child(t *testing.T, value string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.short", "-test.run", "^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "CHILD="+value)
	return cmd
}

func TestAKilledSaveLeavesAWholeModel(t *testing.T) {
	if path := os.Getenv("CHILD"); path != "" {
		set := datasets.Blobs(300, 1, 1, make(kml.Vec, 2000), make(kml.Vec, 2000))
		for model := kml.KLR(kml.RBF(60)).Fit(set.X, set.Y); ; fmt.Println("saved") {
			must(t, kml.Save(path, model))
		}
	}
	path := filepath.Join(folder(t, nil), "model.kml")
	for round := range 12 {
		cmd := child(t, path)
		lines := bufio.NewScanner(kml.Must(cmd.StdoutPipe()))
		if must(t, cmd.Start()); !lines.Scan() || lines.Text() != "saved" {
			t.Fatalf("the child said %q", lines.Text())
		}
		time.Sleep(time.Duration(3*round) * time.Millisecond)
		must(t, cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
		_, err := kml.LoadClassifier[kml.Vec](path)
		must(t, err)
	}
}

func TestAKilledRunLosesNothing(t *testing.T) {
	text := book(notebook.Code("%%\nif os.Mkdir(\"started\", 0o700) == nil {\n\ttime.Sleep(time.Hour)\n}\nfmt.Println(6 * 7)"))
	dir := folder(t, map[string]string{"slow.ipynb": text})
	cmd := exec.Command(command, "run", "-write", "slow.ipynb")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "KERNELBOOK_SETTINGS="+filepath.Join(dir, ".settings"))
	must(t, cmd.Start())
	eventually(t, "the cell starts", 15*time.Minute, func() bool { _, err := os.Stat(filepath.Join(dir, "started")); return err == nil })
	must(t, cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
	if read(dir, "slow.ipynb") != text {
		t.Error("the notebook changed")
	}
	eventually(t, "every process ends", time.Minute, func() bool { return survivors(dir) == nil })
	run(t, dir, "run", "-write", "slow.ipynb")
	holds(t, read(dir, "slow.ipynb"), `"42\n"`)
}

// Running out of memory would end the child, so each of these must be refused first.
func TestOversizedInputIsRefusedUnderAMemoryCap(t *testing.T) {
	dir := os.Getenv("CHILD")
	if dir == "" {
		if out, err := child(t, folder(t, nil)).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.3000s", err, out)
		}
		return
	}
	set, wide, bomb := datasets.Moons(60_000, 0.1, 1), filepath.Join(dir, "wide.svm"), filepath.Join(dir, "bomb.csv.gz")
	must(t, os.WriteFile(wide, bytes.Repeat([]byte("0 1:1\n1 1000000:1\n"), 1000), 0o600))
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(bytes.Repeat([]byte("1,2\n"), 1<<20))
	must(t, errors.Join(err, w.Close(), os.WriteFile(bomb, bytes.Repeat(packed.Bytes(), 500), 0o600)))

	var pages uint64
	_, err = fmt.Sscan(read("/proc/self/statm"), &pages)
	limit := pages*uint64(os.Getpagesize()) + 1<<30
	must(t, errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})))

	X, y, targets, k := set.X, set.Y, set.Signs(), kml.RBF(1)
	for name, try := range map[string]func() error{
		"Gram":            func() error { return k.Gram(X).Err() },
		"Cross":           func() error { return kml.Try(func() { k.Cross(X, X) }) },
		"Ridge":           func() error { return kml.Ridge(k).Fit(X, targets).Err() },
		"Landmarks":       func() error { return kml.Ridge(k).Landmarks(50_000).Fit(X, targets).Err() },
		"LeaveOneOut":     func() error { return kml.Try(func() { kml.Ridge(k).LeaveOneOut(X, targets) }) },
		"GP":              func() error { return kml.GP(k).Tune().Fit(X, targets).Err() },
		"Covariance":      func() error { return kml.Try(func() { kml.GP(k).Fit(X[:9], targets[:9]).Covariance(X) }) },
		"Sample":          func() error { return kml.Try(func() { kml.GP(k).Fit(X[:9], targets[:9]).Sample(X[:99], 1e8, 1) }) },
		"KLR":             func() error { return kml.KLR(k).Fit(X, y).Err() },
		"KFD":             func() error { return kml.KFD(k).Fit(X, y).Err() },
		"PCA":             func() error { return kml.PCA(k).Fit(X).Err() },
		"KMeans":          func() error { return kml.KMeans(k).Fit(X).Err() },
		"Search":          func() error { return kml.Search(kml.KLR(k)).Regularizers(1, 2).Fit(X, y).Err() },
		"MMD":             func() error { return kml.MMD(k).Run(X, X).Err() },
		"HSIC":            func() error { return kml.HSIC(k, k).Run(X, X).Err() },
		"Permutations":    func() error { return kml.MMD(k).Permutations(2e9).Run(X[:9], X[9:18]).Err() },
		"Nystrom":         func() error { return k.Nystrom(X).Err() },
		"PivotedCholesky": func() error { return k.PivotedCholesky(X, 50_000, 0).Err() },
		"Fourier":         func() error { return kml.Try(func() { kml.Fourier(k, 2, 50_000, 1).Transform(X) }) },
		"Frequencies":     func() error { return kml.Fourier(k, 1000, 1e8, 1).Err() },
		"Mercer":          func() error { return k.Mercer(kml.Empirical(X)).Err() },
		"Project":         func() error { return k.Section(X[0]).Project(X).Err() },
		"Shatters":        func() error { return kml.Try(func() { k.Shatters(X) }) },
		"LabelGram":       func() error { return kml.LabelGram(y).Err() },
		"Confusion":       func() error { return kml.Try(func() { kml.Confusion(seq.UpTo(len(y)), y) }) },
		"Conforms":        func() error { return k.Conforms(X) },
		"LinSpace":        func() error { return kml.Try(func() { kml.LinSpace(0, 1, 2e9) }) },
		"Rademacher":      func() error { return kml.Try(func() { k.Gram(X[:30]).RademacherMonteCarlo(1, 2e9, 1) }) },
		"a wide file":     func() error { _, err := datasets.Load(wide); return err },
		"a packed file":   func() error { _, err := datasets.Load(bomb); return err },
	} {
		if err := try(); err == nil || !strings.Contains(err.Error(), "is available") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
