// Package fitcache finds slow results again, in the store that package fitstore has been given.
// Without one it only computes them.
package fitcache

import (
	"encoding/json"
	"time"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/fitstore"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/modelfile"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// recall returns the result that the store has for the inputs, or else computes it and offers
// it to the store. Inputs without a key, and entries that cannot be decoded, are no error.
func recall[R any](inputs []any, compute func() R, encode func(R) []byte, decode func([]byte) R) (result R) {
	store := fitstore.Open()
	if store == nil {
		return compute()
	}
	key, ok := KeyOf(inputs...)
	if !ok {
		return compute()
	}
	entry := store.Get(key)
	if entry != nil {
		err := fail.Try(func() { result = decode(entry) })
		if err == nil {
			return result
		}
	}
	start := time.Now()
	result = compute()
	store.Put(key, time.Since(start), func() (entry []byte) {
		_ = fail.Try(func() { entry = encode(result) }) // what cannot be encoded is computed again
		return entry
	})
	return result
}

// Fit is the whole of a learner's Fit: Train, under the learner's watcher and through the cache.
func Fit(l learn.Learner, X sample.Sample, y any) (m *learn.Model) {
	l.RequireValid()
	l.Watcher.Run("Fitting "+l.Method.Traits().Name, func(poll linalg.Poll) {
		train := func() *learn.Model { return l.Train(X, y, nil, poll) }
		decode := func(entry []byte) *learn.Model {
			return modelfile.Decode(entry, X.PointType(), []*kernel.Kernel{l.Kernel})
		}
		m = recall([]any{"fit", l, X, y}, train, modelfile.EncodeLinked, decode)
	})
	return m
}

// Plain runs compute through the cache, for a result that survives encoding/json. The inputs must
// be all that the result depends on, and start with a word for the kind of work.
func Plain[R any](inputs []any, compute func() R) R {
	encode := func(result R) []byte {
		entry, err := json.Marshal(result)
		fail.If(err)
		return entry
	}
	decode := func(entry []byte) (result R) {
		fail.If(json.Unmarshal(entry, &result))
		return result
	}
	return recall(inputs, compute, encode, decode)
}
