// Package progressbar shows a bar under the cell while the library does work of more
// than a second. It has nothing to call: importing it is enough.
//
// Kernelbook's kernel imports it into every cell that uses the library. Under a plain
// GoNB kernel, import it yourself:
//
//	import _ "github.com/kernelbook/kernelbook/display/progressbar"
package progressbar

import _ "github.com/kernelbook/kernelbook/internal/tooling/gonbout" // installs the bar
