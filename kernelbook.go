// Package kernelbook is kernel methods for Go notebooks. The library is in the
// packages kml, display, proof, datasets, vec and matrix, and the command in cmd/kernelbook.
// This package only carries their source and the course, so that the command works
// without a clone.
package kernelbook

import (
	"embed"

	"github.com/kernelbook/kernelbook/internal/tooling/source"
)

//go:embed go.mod go.sum LICENSE kml/*.go display proof datasets course vec matrix internal
//go:embed notebooks/README.md notebooks/*.ipynb notebooks/*/*.ipynb
var files embed.FS

func init() { source.Files = files }
