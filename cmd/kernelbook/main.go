// Command kernelbook opens, runs and prints Go notebooks about kernel methods.
//
//	kernelbook lab [-port N] [-ip ADDRESS] [-no-browser] [FOLDER or FILE.ipynb]
//	kernelbook run [-write] [FILE.ipynb…]
//	kernelbook handouts [-no-pdf] [-keep] [-paper SIZE] [-title TEXT] [-credit TEXT] DIR [FILE.ipynb…]
//	kernelbook grade [-o DIR] [-seed TEXT] [-time DURATION] [-memory MIB] [-jobs N] FILE.ipynb FOLDER
//	kernelbook new [-o FILE.ipynb] [-label COLUMN] [flags that choose columns, or say how DATA is written] DATA
//	kernelbook predict [-o FILE] [-id COLUMN] [-fill-mean] [flags that say how DATA is written] MODEL DATA
//	kernelbook install
//
// docs/notebooks.md describes each, except grade, new and predict, which are in docs/marking.md,
// docs/starting.md and docs/predicting.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/kernelbook/kernelbook/internal/tooling/lab"
)

type action = func(ctx context.Context, args []string) error

type command struct {
	name, arguments, purpose string
	least, most              int // arguments; −1 for any number
	define                   func(flags *flag.FlagSet) action
}

var commands = []command{
	{"lab", "[FOLDER or FILE.ipynb]", "open JupyterLab, by default on the tour", 0, 1, openLab},
	{"run", "[FILE.ipynb…]", "execute notebooks without a browser, by default the course", 0, -1, run},
	{"handouts", "DIR [FILE.ipynb…]", "execute notebooks, by default the course, and write a book and slides", 1, -1, writeHandouts},
	{"grade", "FILE.ipynb FOLDER", "mark the submitted copies of a notebook, by running their code", 2, 2, markCopies},
	{"new", "DATA", "write a starter notebook for a data file", 1, 1, newNotebook},
	{"predict", "MODEL DATA", "write a saved model's predictions for a data file, as CSV", 2, 2, predict},
	{"install", "", "register the kernel with your own Jupyter or VS Code", 0, 0, install},
}

func main() {
	at := slices.IndexFunc(commands, func(c command) bool { return len(os.Args) > 1 && c.name == os.Args[1] })
	if at < 0 {
		fmt.Fprint(os.Stderr, "Usage: kernelbook COMMAND [flags] [arguments]\n\n")
		for _, c := range commands {
			fmt.Fprintf(os.Stderr, "  %-9s %s\n", c.name, c.purpose)
		}
		fmt.Fprintln(os.Stderr, "\n\"kernelbook COMMAND -h\" lists a command's flags.")
		if len(os.Args) == 2 && slices.Contains([]string{"h", "help"}, strings.TrimLeft(os.Args[1], "-")) {
			return
		}
		os.Exit(2)
	}
	act, args := commands[at].parse(os.Args[2:])
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := act(ctx, args)
	stop()
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "kernelbook:", err)
		os.Exit(1)
	}
}

// parse accepts flags before and after the arguments. It exits on a mistake.
func (c command) parse(words []string) (act action, args []string) {
	flags := flag.NewFlagSet(c.name, flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: kernelbook %s [flags] %s\n\nTo %s.\n", c.name, c.arguments, c.purpose)
		flags.PrintDefaults()
	}
	act = c.define(flags)
	for flags.Parse(words) == nil && flags.NArg() > 0 {
		args, words = append(args, flags.Arg(0)), flags.Args()[1:]
	}
	if len(args) < c.least || c.most >= 0 && len(args) > c.most {
		flags.Usage()
		os.Exit(2)
	}
	return act, args
}

func openLab(flags *flag.FlagSet) action {
	s := lab.Server{}
	flags.IntVar(&s.Port, "port", 8888, "the port to listen on, or the next that is free")
	flags.StringVar(&s.IP, "ip", "127.0.0.1", "the address to listen on; change it only inside a container")
	noBrowser := flags.Bool("no-browser", false, "only print the address")
	return func(ctx context.Context, args []string) (err error) {
		if s.Root, s.Open, err = lab.Locate(args); err != nil {
			return err
		}
		env, err := lab.Prepare(ctx, true, os.Stderr)
		if err != nil {
			return err
		}
		s.Browser = !*noBrowser
		return env.Serve(ctx, s, os.Stdout)
	}
}

// prepare returns the environment, and the named notebooks or else the course's.
func prepare(ctx context.Context, paths []string) (env *lab.Env, _ []string, err error) {
	if len(paths) == 0 {
		_, paths, err = lab.Course()
	}
	for _, path := range paths {
		_, missing := os.Stat(path)
		err = errors.Join(err, missing)
	}
	if err == nil {
		env, err = lab.Prepare(ctx, true, os.Stderr)
	}
	return env, paths, err
}

func run(flags *flag.FlagSet) action {
	write := flags.Bool("write", false, "store the outputs in each notebook that succeeds")
	return func(ctx context.Context, args []string) error {
		env, paths, err := prepare(ctx, args)
		if err == nil {
			_, err = env.ExecuteAll(ctx, paths, *write)
		}
		return err
	}
}

func install(*flag.FlagSet) action {
	return func(ctx context.Context, _ []string) error {
		env, err := lab.Prepare(ctx, false, os.Stderr)
		if err != nil {
			return err
		}
		if err := env.BuildGopls(ctx); err != nil {
			return err
		}
		path, err := env.Install()
		if err == nil {
			fmt.Printf("Wrote %s.\nChoose the kernel \"Go (Kernelbook)\" in Jupyter or VS Code, and install again after an update.\n", path)
		}
		return err
	}
}
