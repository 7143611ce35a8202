// Package assets pins the browser libraries. Set-up installs them with npm;
// without them, pages load the same files from a CDN and check their hashes.
package assets

// The pinned versions of the npm packages.
const (
	EChartsVersion = "5.6.0"
	KaTeXVersion   = "0.19.1"
)

// StaticDir is where Jupyter serves the installed files, under its base URL.
const StaticDir = "static/kernelbook/"

// A File is a script or a style sheet.
type File struct {
	Name      string // its path among the installed files
	URL       string // the same file on the CDN
	Integrity string // its hash, for the integrity attribute
}

const (
	echartsCDN = "https://cdn.jsdelivr.net/npm/echarts@" + EChartsVersion + "/dist/"
	katexCDN   = "https://cdn.jsdelivr.net/npm/katex@" + KaTeXVersion + "/dist/"
)

// The files that pages load.
var (
	ECharts = File{
		"echarts.min.js", echartsCDN + "echarts.min.js",
		"sha384-pPi0zxBAoDu6+JXW/C68UZLvBUUtU+7zonhif43rqj7pxsGyqyqzcian2Rj37Rss",
	}
	KaTeX = File{
		"katex.min.js", katexCDN + "katex.min.js",
		"sha384-a1WQdjRj162i159OYq041X6I4K8NenkrI09LlPmiHg0YOb7CR+wJOraXwK9abpnE",
	}
	KaTeXStyle = File{
		"katex.min.css", katexCDN + "katex.min.css",
		"sha384-WwGtaC6ywCHxA5cstpj/3+xIZvTez8dq2IcBQaXRkenHZ7FVVq1ZROtURwfbtTlG",
	}
)
