package assets

// The pinned versions of the npm packages that only handouts need.
// marked and MathJax are those that our JupyterLab has.
const (
	MarkedVersion  = "16.4.2"
	MathJaxVersion = "3.2.2"

	miniSearchVersion = "7.2.0"
	revealVersion     = "6.0.2"
)

// A Package is an npm package, of which set-up keeps some files. None of those needs another package.
type Package struct {
	Name      string // with its version
	Integrity string // of its archive, as npm gives it

	// Keep maps a path in the package to its name among the installed files. One that ends in a
	// slash is a folder.
	Keep map[string]string
}

// BookPackages are what handouts are made with.
var BookPackages = []Package{
	{
		Name:      "marked@" + MarkedVersion,
		Integrity: "sha512-TI3V8YYWvkVf3KJe1dRkpnjs68JUPyEa5vjKrp1XEEJUAOaQc+Qj+L1qWbPd0SJuAdQkFU0h73sXXqwDYxsiDA==",
		Keep:      map[string]string{"lib/marked.esm.js": "marked.mjs"},
	},
	{
		Name:      "@jupyterlab/rendermime@4.6.7",
		Integrity: "sha512-TqX7Qzqhe9o78v1Zc8r2b9FOpQ2qV9oQXdMIfDdXbYhTAm72ZQgy+J5EenM3TlJ9g+1GrEeOSwYDs+VNhgUdaQ==",
		Keep:      map[string]string{"lib/latex.js": "latex.mjs"},
	},
	{
		Name:      "mathjax@" + MathJaxVersion,
		Integrity: "sha512-Bt+SSVU8eBG27zChVewOicYs7Xsdt40qm4+UpHyX7k0/O9NliPc+x77k1/FEsPsjKPZGJvtRZM1vO+geW0OhGw==",
		Keep:      map[string]string{"es5/": "mathjax/es5/", "package.json": "mathjax/package.json"},
	},
	{
		Name:      "minisearch@" + miniSearchVersion,
		Integrity: "sha512-dqT2XBYUOZOiC5t2HRnwADjhNS2cecp9u+TJRiJ1Qp/f5qjkeT5APcGPjHw+bz89Ms8Jp+cG4AlE+QZ/QnDglg==",
		Keep:      map[string]string{"dist/umd/index.js": MiniSearch.Name},
	},
	{
		Name:      "reveal.js@" + revealVersion,
		Integrity: "sha512-JYIg5D9aoxoaLeb84O+OvAwsKWdIavVgEDScxtYEXFCT6t6TQrhNtSgogcjdCpdLsWglhJn3zyE3fUOwiH5KEg==",
		Keep: map[string]string{
			"dist/reveal.js":       Reveal.Name,
			"dist/reveal.css":      RevealStyle.Name,
			"dist/plugin/notes.js": RevealNotes.Name,
		},
	},
}

// MathFonts is the folder of MathJax's fonts among the installed files.
const MathFonts = "mathjax/es5/output/chtml/fonts/woff-v2"

const revealCDN = cdn + "reveal.js@" + revealVersion + "/dist/"

// The files that handouts load.
var (
	MiniSearch = File{
		"minisearch.js", cdn + "minisearch@" + miniSearchVersion + "/dist/umd/index.js",
		"sha384-KuHy7eg9MqWBVrMXJC0WN6q4d3+KBquZ3Htgex79A4REptrDvGOXfAgZ0VOJ1Mdx",
	}
	Reveal = File{
		"reveal.js", revealCDN + "reveal.js",
		"sha384-UilXW7W77EPIY5TmQGBrjhBPcfX40NqGwuIC8DGs6OeGTCxKy36B+DiOXtfqgk9S",
	}
	RevealStyle = File{
		"reveal.css", revealCDN + "reveal.css",
		"sha384-rKClnwfQQ2b7LYSOAhRvm5m4LS7QKciQTAXBpVvr30y6oGB+ZBBXlpDnvFqlv5Eu",
	}
	RevealNotes = File{
		"reveal-notes.js", revealCDN + "plugin/notes.js",
		"sha384-XUVoTb/UbE06yoCUaqswCPKSUvPq3q4heijGsemnUSS/JEgW1lNnK0rKlNwjuz7O",
	}

	// MathJax is loaded only by pages that were made without the packages, and so are not typeset.
	MathJax = File{
		"", cdn + "mathjax@" + MathJaxVersion + "/es5/tex-chtml-full.js",
		"sha384-NR8saakDju74wZ6sprPPhEoWbaP3iVtXVJH12mRSiaIgxMdi33mOQj8bnF2WxzY3",
	}
)
