package kml

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash"
	"reflect"
	"time"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/tooling/memo"
)

// recall runs compute, unless a notebook's store has its result under the key
// and decode accepts that.
func recall(key []any, decode func(data []byte), compute func(), encode func() []byte) {
	store := memo.Open()
	if store == nil {
		compute()
		return
	}
	h := memo.NewKey()
	if Try(func() { digest(h, key) }) != nil {
		compute()
		return
	}
	if data := store.Get(h); data != nil && Try(func() { decode(data) }) == nil {
		return
	}
	start := time.Now()
	if compute(); time.Since(start) >= memo.Slow {
		_ = Try(func() { store.Put(h, encode()) }) // what cannot be encoded is computed again
	}
}

func rememberFit(r recipe, X sample, y any, train func() *fitted) (m *fitted) {
	recall([]any{"fit", r, X, y},
		func(data []byte) { m = decodeModel(data, reflect.TypeOf(X.list).Elem(), nil) },
		func() { m = train() },
		func() []byte { return encodeModel(m) })
	return m
}

// remember has compute fill result, which is plain data, under a progress bar.
func remember(w watcher, label string, result any, key []any, compute func(poll linalg.Poll)) {
	w.run(label, func(poll linalg.Poll) {
		recall(append(key, label),
			func(data []byte) { raise(json.Unmarshal(data, result)) },
			func() { compute(poll) },
			func() []byte { return Must(json.Marshal(result)) })
	})
}

// digest writes values to h so that different ones give different bytes. It fails
// for a kernel that holds a user's function: closures have no identity.
func digest(h hash.Hash, values []any) {
	for _, value := range values {
		h.Write(fmt.Appendf(nil, "%T:", value))
		switch v := value.(type) {
		case recipe:
			v.check()
			digest(h, []any{v.method.name, v.opt, v.kernel.expr()})
		case *expr:
			if v.opaque {
				failf("the kernel has no identity")
			}
			digest(h, []any{v.kind, v.numbers, v.anchor, len(v.parts)})
			for _, part := range v.parts {
				digest(h, []any{part})
			}
		case sample:
			switch list := v.list.(type) {
			case nil, []Vec, []string:
				digest(h, []any{list})
			default:
				digest(h, []any{reflect.TypeOf(list).String(), string(new(encoder).points(v).Values)})
			}
		case []Vec:
			var row []byte
			for _, x := range v {
				row = appendFloats(binary.AppendUvarint(row[:0], uint64(len(x))+1), x)
				h.Write(row)
			}
			h.Write([]byte{0})
		case []float64:
			digest(h, []any{[]Vec{v}})
		default:
			h.Write(fmt.Appendf(nil, "%#v;", v))
		}
	}
}
