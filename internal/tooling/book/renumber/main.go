// Command renumber brings the numbers and links of the course's notebooks up to date, and lists
// the faults that it cannot mend. Run it from the clone's root:
//
//	go run ./internal/tooling/book/renumber [FILE.ipynb…]
//
// With files, it changes and reports on those alone.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/book"
)

func main() {
	log.SetFlags(0)
	const folder = "notebooks"
	pages, err := book.Read(os.DirFS(folder), book.Parts)
	if err != nil {
		log.Fatal(err)
	}
	_, faults := book.Renumber(pages)
	clean := true
	for _, page := range pages {
		path := filepath.Join(folder, page.Path)
		if len(os.Args) > 1 && !slices.Contains(os.Args[1:], path) {
			continue
		}
		if err := page.Write(path); err != nil {
			log.Fatal(err)
		}
		for _, fault := range faults {
			if strings.HasPrefix(fault, page.Path) {
				fmt.Println(fault)
				clean = false
			}
		}
	}
	if !clean {
		os.Exit(1)
	}
}
