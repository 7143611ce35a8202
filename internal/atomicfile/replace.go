//go:build !windows

package atomicfile

import (
	"path/filepath"

	"github.com/google/renameio/v2"
)

// longestName is the longest file name that leaves room, within the usual 255 bytes,
// for what renameio adds to name its temporary file.
const longestName = 255 - 20

// replace puts a file that holds data in the place of path.
func replace(path string, data content) error {
	dir, name := filepath.Split(path)
	if len(name) > longestName {
		return stageAndRename(path, data)
	}
	pending, err := renameio.NewPendingFile(path,
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions(), renameio.WithTempDir(dir+"."))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }() // nothing is left after a replacement
	err = data(pending)
	if err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
