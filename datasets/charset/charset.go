// Package charset lets the option datasets.Encoding take any name in IANA's registry that x/text has,
// such as "shift_jis", "gbk" or "euc-kr":
//
//	import _ "github.com/kernelbook/kernelbook/datasets/charset"
//
// Without it, only Unicode and the encodings of one byte a letter are known, because the others' tables
// would add a megabyte to every program. A notebook adds the import when a cell uses that option.
package charset

import (
	"golang.org/x/text/encoding/ianaindex"

	"github.com/kernelbook/kernelbook/internal/formats"
)

func init() { formats.Encoding = ianaindex.IANA.Encoding }
