package picture_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"gonum.org/v1/plot/font/liberation"
)

// TestMain gives the program that draws SVG files the fonts that the files name, so that the
// tests do not depend on which fonts are installed.
func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "fonts")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	err = provideFonts(folder)
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

func provideFonts(folder string) error {
	const config = `<fontconfig><dir>%[1]s</dir><cachedir>%[1]s</cachedir></fontconfig>`
	files := map[string][]byte{
		"fonts.conf":     fmt.Appendf(nil, config, folder),
		"DejaVuSans.ttf": dejavusans.TTF,
	}
	for _, face := range liberation.Collection() {
		var source bytes.Buffer
		_, err := face.Face.WriteSourceTo(nil, &source)
		if err != nil {
			return err
		}
		files[face.Name()+".ttf"] = source.Bytes()
	}
	for name, data := range files {
		err := os.WriteFile(filepath.Join(folder, name), data, 0o644)
		if err != nil {
			return err
		}
	}
	return os.Setenv("FONTCONFIG_FILE", filepath.Join(folder, "fonts.conf"))
}
