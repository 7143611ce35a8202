// Package assets pins the browser libraries. Set-up installs them with npm;
// without them, pages load the same files from a CDN and check their hashes.
package assets

// EChartsVersion is the pinned version of that npm package.
const EChartsVersion = "5.6.0"

// StaticDir is where Jupyter serves the installed files, under its base URL.
const StaticDir = "static/kernelbook/"

// A File is a script or a style sheet.
type File struct {
	Name      string // its path among the installed files
	URL       string // the same file on the CDN
	Integrity string // its hash, for the integrity attribute
}

const cdn = "https://cdn.jsdelivr.net/npm/"

// ECharts draws the live figures.
var ECharts = File{
	"echarts.min.js", cdn + "echarts@" + EChartsVersion + "/dist/echarts.min.js",
	"sha384-pPi0zxBAoDu6+JXW/C68UZLvBUUtU+7zonhif43rqj7pxsGyqyqzcian2Rj37Rss",
}
