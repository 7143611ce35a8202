package atomicfile

// replace puts a file that holds data in the place of path. renameio does not build
// for Windows, where a rename is not promised to be atomic.
func replace(path string, data content) error { return stageAndRename(path, data) }
