// Package asmgen holds what the generators of the project's assembly share.
// Each sub-folder is a program that writes one package's assembly with avo.
// It is a module of its own so that avo stays out of the library's go.mod.
//
// To write all the assembly again, run in this folder:
//
//	go generate ./...
package asmgen

import _ "github.com/mmcloughlin/avo/build" // the generators' assembler
