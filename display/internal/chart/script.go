package chart

import (
	"embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed script/*.js script/figure.css
var scriptFiles embed.FS

// The script's files, by what needs them. A figure carries only those that it needs.
var (
	figureFiles = []string{"util", "host", "rows", "foreign", "figure"}
	panelFiles  = []string{"ticks", "legend", "layout", "shapes", "options", "probe", "gestures", "panel"}
	scaleFiles  = []string{"colorbar", "cells"}
	cubeFiles   = []string{"cube"}
)

var (
	blockComment = regexp.MustCompile(`(?s)/\*.*?\*/`)
	// spacing matches a quoted string, or else a sign with the spaces round it.
	spacing = regexp.MustCompile("'[^']*'|`[^`]*`| ?[{}()\\[\\],;:=?*<>|&] ?")
)

// compact returns a file of the script on one line, without comments, imports and exports.
// It relies on ESLint's rules: statements end in semicolons, strings are in single quotes,
// and a line comment has its line to itself.
func compact(name string) string {
	source, err := scriptFiles.ReadFile("script/" + name)
	if err != nil {
		panic(err) // the files are embedded, so the name is misspelt
	}
	var lines []string
	for line := range strings.Lines(blockComment.ReplaceAllString(string(source), "")) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "import ") {
			lines = append(lines, strings.TrimPrefix(line, "export "))
		}
	}
	return strings.Join(lines, " ")
}

// compacted holds the result of compacting each JavaScript file, by its name.
var compacted sync.Map

// bundle returns the given files as the body of one function.
func bundle(groups ...[]string) string {
	var b strings.Builder
	b.WriteString("'use strict';")
	for _, names := range groups {
		for _, name := range names {
			code, found := compacted.Load(name)
			if !found {
				code = spacing.ReplaceAllStringFunc(compact(name+".js"), strings.TrimSpace)
				compacted.Store(name, code)
			}
			b.WriteString(code.(string))
		}
	}
	return b.String()
}

// adoptScript returns what go-echarts' own Render runs after it has made the chart, whose
// variable it puts in the place of %MY_ECHARTS%.
var adoptScript = sync.OnceValue(func() string {
	code := bundle([]string{"util", "adopt"}, panelFiles, scaleFiles, cubeFiles)
	return "(() => {" + code + "adopt(%MY_ECHARTS%, '%MY_ECHARTS%');})();"
})
