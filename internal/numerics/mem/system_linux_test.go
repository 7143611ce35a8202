package mem

import (
	"testing"
	"testing/fstest"
)

func TestAContainersLimitCounts(t *testing.T) {
	for want, files := range map[float64]map[string]string{
		1024 * 1000: {},
		5000 - 3000 + 500: {
			"proc/self/cgroup":               "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max":   "max\n",
			"sys/fs/cgroup/a/memory.max":     "5000\n",
			"sys/fs/cgroup/a/memory.current": "3000\n",
			"sys/fs/cgroup/a/memory.stat":    "anon 2500\ninactive_file 500\n",
		},
		900 - 200: {
			"proc/self/cgroup":                           "4:cpu,memory:/docker/1\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "900\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes": "200\n",
		},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemFree: 1 kB\nMemAvailable: 1000 kB\n")}}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := physicalRoomIn(root); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
