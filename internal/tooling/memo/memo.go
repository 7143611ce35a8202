// Package memo remembers slow fits from one cell of a notebook to the next.
// GoNB runs every top-level initialiser again in each cell, so without it
// `var m = …Fit(…)` would train each time. Importing the package installs its
// store in package fitstore.
//
// Entries live under GONB_TMP_DIR, which goes when the kernel does. The
// environment variable KERNELBOOK_CACHE is their bound in MiB; 0 or "off" turns
// the store off. Both are read at each fit, so a cell can bypass the store by os.Setenv.
package memo

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/kernelbook/kernelbook/internal/methods/fitstore"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

func init() { fitstore.Install(open) }

// Slow is how long work must take to be worth remembering.
var Slow = 50 * time.Millisecond

// store is a folder with a file for each entry: a checksum, and then the entry.
type store struct {
	dir   string
	limit int64 // in bytes
}

// open returns the notebook's store, or nil if there is none.
func open() fitstore.Store {
	dir := os.Getenv("GONB_TMP_DIR")
	mebibytes := 1024
	setting := os.Getenv("KERNELBOOK_CACHE")
	if setting != "" {
		mebibytes, _ = strconv.Atoi(setting) // anything but a number turns it off
	}
	if dir == "" || mebibytes <= 0 || build() == nil {
		return nil
	}
	return store{dir: filepath.Join(dir, "kernelbook-fits"), limit: int64(min(mebibytes, 1<<30)) << 20}
}

// build identifies the library by the sizes and times of the source files that decide a fit,
// which are at hand wherever a cell has just been compiled. It is nil if they are not.
var build = sync.OnceValue(func() []byte {
	_, self, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(self), "..", "..", "..")
	digest := sha256.New()
	for _, part := range []string{"kml", "internal/methods", "internal/numerics", "go.mod"} {
		err := filepath.Walk(filepath.Join(root, part), func(path string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				_, err = fmt.Fprintln(digest, path, info.Size(), info.ModTime().UnixNano())
			}
			return err
		})
		if err != nil {
			return nil
		}
	}
	return digest.Sum([]byte(runtime.Version()))
})

// path names a key's file. Results depend on the build and the instruction set too.
func (s store) path(key []byte) string {
	sum := sha256.Sum256(slices.Concat([]byte(simd.Current().String()), build(), key))
	return filepath.Join(s.dir, hex.EncodeToString(sum[:]))
}

// Get returns an entry, or nil if it is missing or damaged.
func (s store) Get(key []byte) []byte {
	data, err := os.ReadFile(s.path(key))
	if err != nil || len(data) < sha256.Size {
		return nil
	}
	entry := data[sha256.Size:]
	if sha256.Sum256(entry) != [sha256.Size]byte(data) {
		return nil
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // only the order of eviction suffers
	return entry
}

// Put stores an entry if its work was slow. It is free to fail: the work is then done again.
// It does not wait for the disk, because Get notices a file that is only partly written.
func (s store) Put(key []byte, took time.Duration, encode func() []byte) {
	if took < Slow {
		return
	}
	entry := encode()
	if entry == nil || int64(len(entry)+sha256.Size) > s.limit {
		return
	}
	sum := sha256.Sum256(entry)
	_ = os.MkdirAll(s.dir, 0o700)
	_ = os.WriteFile(s.path(key), append(sum[:], entry...), 0o600)
	s.evict()
}

// evict removes the entries that were used least recently, until the rest are within the limit.
func (s store) evict() {
	entries, _ := os.ReadDir(s.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		total += file.Size()
		if total > s.limit {
			_ = os.Remove(filepath.Join(s.dir, file.Name()))
		}
	}
}
