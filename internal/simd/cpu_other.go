//go:build !amd64

package simd

func fastest() Path { return Go }
