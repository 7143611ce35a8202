// Package progressbar shows a bar under the cell while the library does work of more
// than a second. It also has slow fits remembered from one cell to the next. It has
// nothing to call: importing it is enough, and so is importing display or proof.
//
// Kernelbook's kernel imports it into every cell that uses the library. Under a plain
// GoNB kernel, import it yourself:
//
//	import _ "github.com/kernelbook/kernelbook/display/progressbar"
package progressbar

import _ "github.com/kernelbook/kernelbook/internal/tooling/gonbout" // installs the bar and the cache
