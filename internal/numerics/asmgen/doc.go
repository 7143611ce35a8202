// Package asmgen holds what the generators of the project's assembly share.
// Each sub-folder is a program that writes one package's assembly, with avo if it is for x86.
// It is a module of its own so that avo stays out of the library's go.mod.
//
// To write all the assembly again, run in this folder:
//
//	go generate ./...
package asmgen

//go:generate go run ./simd -out ../simd/routines_amd64.s -stubs ../simd/routines_amd64.go -pkg simd
//go:generate go run ./smo -out ../smo/routines_amd64.s -stubs ../smo/routines_amd64.go -pkg smo
//go:generate go run ./neon ../simd/routines_arm64.s
