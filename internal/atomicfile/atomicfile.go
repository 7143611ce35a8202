// Package atomicfile writes files so that a crash or a full disk leaves either
// the old content or the new, and never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Write replaces the file at path, or makes it. It keeps the file's
// permissions, follows a symbolic link, and refuses a read-only file. A device
// or a pipe is written to in place.
func Write(path string, data []byte) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return named(path, err)
	case !old.Mode().IsRegular():
		return named(path, os.WriteFile(path, data, 0o666))
	default:
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return named(path, err)
		}
		_ = f.Close() // nothing was written
	}
	return named(path, publish(resolve(path), data, old, os.Rename))
}

// Create makes a new file at path. If anything is there already, the error
// is fs.ErrExist.
func Create(path string, data []byte) error {
	return named(path, publish(path, data, nil, func(temp, path string) error {
		err := os.Link(temp, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// The file system has no hard links: claim the name, then fill it.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		return errors.Join(f.Close(), os.Rename(temp, path))
	}))
}

const tempPrefix = ".kernelbook-tmp-"

// publish writes data beside path, and has place put it there.
func publish(path string, data []byte, old fs.FileInfo, place func(temp, path string) error) error {
	dir, _ := filepath.Split(path)
	temp := dir + tempPrefix + rand.Text()
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }() // gone already after a rename
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	if err := place(temp, path); err != nil {
		return err
	}
	settle(dir + ".")
	return nil
}

// settle makes the new name durable, where the system can, and removes what
// killed writers left in the folder more than an hour ago.
func settle(dir string) {
	d, err := os.Open(dir)
	if err != nil {
		return
	}
	defer func() { _ = d.Close() }()
	_ = d.Sync()
	entries, _ := d.ReadDir(1000) // a huge folder is not worth a full search
	for _, entry := range entries {
		if ours, _ := filepath.Match(tempPrefix+"*", entry.Name()); !ours {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// resolve follows symbolic links, even to a file that does not exist yet.
// The caller has ruled out a loop.
func resolve(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path) // not Join: ".." after a linked folder must stay
			target = dir + target
		}
		path = target
	}
}

// named makes an error speak of the user's file, not of the temporary one.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
