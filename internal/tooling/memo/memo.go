// Package memo remembers slow results from one cell of a notebook to the next.
// GoNB runs every top-level initialiser again in each cell, so without it
// `var m = …Fit(…)` would train each time.
//
// Entries live under GONB_TMP_DIR, which goes when the kernel does. The
// environment variable KERNELBOOK_CACHE is their bound in MiB; 0 or "off" turns
// the store off.
package memo

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Slow is how long work must take to be worth remembering.
var Slow = 50 * time.Millisecond

// Store is a folder of entries.
type Store struct {
	dir   string
	limit int64
}

// Open returns the notebook's store, or nil if there is none.
func Open() *Store {
	dir, mebibytes := os.Getenv("GONB_TMP_DIR"), 1024
	if setting := os.Getenv("KERNELBOOK_CACHE"); setting != "" {
		mebibytes, _ = strconv.Atoi(setting) // anything but a number turns it off
	}
	if dir == "" || mebibytes <= 0 || build() == nil {
		return nil
	}
	return &Store{filepath.Join(dir, "kernelbook-fits"), int64(min(mebibytes, 1<<30)) << 20}
}

// build identifies the library by the sizes and times of its source files, which
// are at hand wherever a cell has just been compiled. It is nil if they are not.
var build = sync.OnceValue(func() []byte {
	_, self, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(self), "..", "..", "..")
	h := sha256.New()
	for _, part := range []string{"kml", "internal", "go.mod"} {
		err := filepath.Walk(filepath.Join(root, part), func(path string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				_, err = fmt.Fprintln(h, path, info.Size(), info.ModTime().UnixNano())
			}
			return err
		})
		if err != nil {
			return nil
		}
	}
	return h.Sum([]byte(runtime.Version()))
})

// NewKey starts the hash that names an entry.
func NewKey() hash.Hash {
	h := sha256.New()
	h.Write(append([]byte(simd.Current().String()), build()...))
	return h
}

func (s *Store) path(key hash.Hash) string {
	return filepath.Join(s.dir, hex.EncodeToString(key.Sum(nil)))
}

// Get returns an entry, or nil if it is missing or damaged.
func (s *Store) Get(key hash.Hash) []byte {
	data, err := os.ReadFile(s.path(key))
	if err != nil || len(data) < sha256.Size {
		return nil
	}
	if sum := sha256.Sum256(data[sha256.Size:]); !bytes.Equal(sum[:], data[:sha256.Size]) {
		return nil
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // only the order of eviction suffers
	return data[sha256.Size:]
}

// Put stores an entry, and evicts those used least recently. It is free to fail:
// the work is then done again.
func (s *Store) Put(key hash.Hash, data []byte) {
	sum := sha256.Sum256(data)
	if int64(len(data)+len(sum)) > s.limit || os.MkdirAll(s.dir, 0o700) != nil || atomicfile.Write(s.path(key), append(sum[:], data...)) != nil {
		return
	}
	entries, _ := os.ReadDir(s.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += file.Size(); total > s.limit {
			_ = os.Remove(filepath.Join(s.dir, file.Name()))
		}
	}
}
