//go:build linux

// Command bench runs kml and its peers on the same data, one after the other, and
// prints the times, the peak memory and the answers. Run it from the clone's root:
//
//	go run ./bench                 the comparison; it installs the peers in a venv
//	go run ./bench -only SVM       the jobs whose names match
//	go run ./bench -noisy          the comparison, while half of one core is taken
//	go run ./bench -paths          kml alone, on each instruction set
//	go run ./bench -growth         kml alone, at ten times the rows
//	go run ./bench -stream         kml alone, on a file that it never holds
//	go run ./bench -cells          whole notebook cells, in a running kernel
//	go run ./bench -profile FILE   kml alone, with a CPU profile
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/kml"
)

// result is what a process reports of one job.
type result struct {
	Seconds float64
	Answer  string
	PeakKiB float64 // the process's own figure: the system's count for a child includes its parent's
}

func main() {
	only := flag.String("only", "", "run the jobs whose names match this `regexp`")
	noisy := flag.Bool("noisy", false, "take half of one core meanwhile")
	paths := flag.Bool("paths", false, "compare the instruction sets")
	growth := flag.Bool("growth", false, "show time and memory at ten times the rows")
	stream := flag.Bool("stream", false, "fit 20 million rows from a file, in blocks")
	cells := flag.Bool("cells", false, "time whole notebook cells")
	profile := flag.String("profile", "", "run kml alone, and write the last job's CPU profile to this `file`")
	child := flag.String("child", "", "run one job in this process, on the data in the folder that follows")
	flag.Parse()
	if *child != "" {
		all := slices.Concat(jobs, growthJobs())
		j := all[slices.IndexFunc(all, func(j job) bool { return j.name == *child })]
		if *profile != "" {
			check(pprof.StartCPUProfile(kml.Must(os.Create(*profile))))
			defer pprof.StopCPUProfile()
		}
		check(json.NewEncoder(os.Stdout).Encode(j.measure(flag.Arg(0))))
		return
	}
	chosen := regexp.MustCompile(*only)
	dir := kml.Must(os.MkdirTemp("", "kernelbook-bench"))
	defer func() { _ = os.RemoveAll(dir) }()
	fmt.Printf("%d cores, path %v, measured FMA peak %.0f GFLOP/s\n\n", parallel.Workers(), simd.Current(), peak())
	list, row := jobs, compare
	switch {
	case *stream:
		timeStream(dir)
		return
	case *cells:
		timeCells(dir)
		return
	case *paths:
		row = acrossPaths
		fmt.Printf("| Job | Seconds on %v |\n|---|---|\n", simd.Paths())
	case *profile != "":
		row = func(j job, dir string) []string {
			return []string{seconds(kml.Must(spawn(simd.Current(), kml.Must(os.Executable()), "-profile", *profile, "-child", j.name, dir)))}
		}
	case *growth:
		list, row = growthJobs(), alone
		fmt.Println("| Job | Time | Peak memory | Answer |\n|---|---|---|---|")
	default:
		installPeers()
		if *noisy {
			go takeHalfACore()
		}
		fmt.Println("| Job | kml | Faster peer | Ratio | Goal | Share of peak | Memory, kml / peer | Answer, kml / peer |\n|---|---|---|---|---|---|---|---|")
	}
	for _, j := range list {
		if !chosen.MatchString(j.name) {
			continue
		}
		if err := j.save(dir); err != nil {
			fmt.Printf("| %s | skipped: %v |\n", j.name, err)
			continue
		}
		fmt.Printf("| %s | %s |\n", j.name, strings.Join(row(j, dir), " | "))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// peak returns the GFLOP/s of all cores on registers alone.
var peak = sync.OnceValue(func() (best float64) {
	for range 500 { // short runs, so that some fall between other machines' work
		start, flops := time.Now(), make([]float64, parallel.Workers())
		parallel.For(len(flops), func(i int) { flops[i] = simd.Peak(3e7) })
		best = max(best, floats.Sum(flops)/time.Since(start).Seconds()/1e9)
	}
	return best
})

// takeHalfACore is busy on one core for 5 ms in every 10. The jobs run in other processes.
func takeHalfACore() {
	runtime.LockOSThread()
	var allowed, one unix.CPUSet
	check(unix.SchedGetaffinity(0, &allowed))
	core := 0
	for !allowed.IsSet(core) {
		core++
	}
	one.Set(core)
	check(unix.SchedSetaffinity(0, &one))
	for {
		for start := time.Now(); time.Since(start) < 5*time.Millisecond; {
			simd.Peak(1000)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func python() string {
	return filepath.Join(kml.Must(os.UserCacheDir()), "kernelbook", "peers", "bin", "python")
}

func installPeers() {
	for _, args := range [][]string{
		{"python3", "-m", "venv", filepath.Dir(filepath.Dir(python()))},
		{python(), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", "bench/requirements.txt"},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stderr = os.Stderr
		check(cmd.Run())
	}
}

// spawn runs one measurement in a process of its own, with nothing that would slow a
// peer down or let kml remember a fit.
func spawn(path simd.Path, program string, args ...string) (r result, err error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_") || strings.HasPrefix(v, "OMP_NUM_THREADS=")
	}), "KERNELBOOK_CACHE=off", "KERNELBOOK_CPU="+path.String())
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal(out, &r)
}

func ours(path simd.Path, j job, dir string) result {
	return kml.Must(spawn(path, kml.Must(os.Executable()), "-child", j.name, dir))
}

func seconds(r result) string { return fmt.Sprintf("%.3g s", r.Seconds) }

func memory(r result) string { return mem.Format(1024 * r.PeakKiB) }

func compare(j job, dir string) []string {
	own, best, name := ours(simd.Current(), j, dir), result{Seconds: math.Inf(1)}, "none ran"
	for _, peer := range j.peers {
		r, err := spawn(simd.Current(), python(), "bench/peers.py", j.kind, peer, dir, fmt.Sprint(j.γ), fmt.Sprint(j.regularizer))
		if err != nil {
			log.Printf("%s: %s did not run: %v", j.name, peer, err)
		} else if r.Seconds < best.Seconds {
			best, name = r, peer
		}
	}
	share := ""
	if j.flops > 0 && peak() > 0 {
		share = fmt.Sprintf("%.0f%%", 100*j.flops/own.Seconds/1e9/peak())
	}
	return []string{
		seconds(own), seconds(best) + ", " + name, fmt.Sprintf("**%.1f×**", best.Seconds/own.Seconds), fmt.Sprint(j.goal, "×"), share,
		memory(own) + " / " + memory(best), own.Answer + " / " + best.Answer,
	}
}

func acrossPaths(j job, dir string) []string {
	var times []string
	for _, path := range simd.Paths() {
		times = append(times, fmt.Sprintf("%.3g", ours(path, j, dir).Seconds))
	}
	return []string{strings.Join(times, ", ")}
}

func alone(j job, dir string) []string {
	r := ours(simd.Current(), j, dir)
	return []string{seconds(r), memory(r), r.Answer}
}
