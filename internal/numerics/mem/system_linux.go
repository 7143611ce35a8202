package mem

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge(b []byte) {
	skip := int(-uintptr(unsafe.Pointer(&b[0])) % hugeBytes)
	whole := (len(b) - skip) / hugeBytes * hugeBytes
	_ = unix.Madvise(b[skip:skip+whole], unix.MADV_HUGEPAGE) // only advice: small pages work too
}

func physicalRoom() float64 { return physicalRoomIn(os.DirFS("/")) }

// physicalRoomIn returns the least that the machine and each control group
// above this process leave, as the files under root report it.
func physicalRoomIn(root fs.FS) float64 {
	room := math.Inf(1)
	if kib, ok := field(root, "proc/meminfo", "MemAvailable:"); ok {
		room = 1024 * kib
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // absent: no control groups
	for line := range strings.Lines(string(groups)) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(parts) < 3:
		case parts[1] == "":
			room = min(room, cgroupV2.room(root, parts[2]))
		case strings.Contains(","+parts[1]+",", ",memory,"):
			room = min(room, cgroupV1.room(root, parts[2]))
		}
	}
	return room
}

// cgroup names the files of one version of control groups.
type cgroup struct {
	mount, limit, usage string
	cache               []string // keys in memory.stat of pages that the system can drop
}

var (
	cgroupV1 = cgroup{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", []string{"total_inactive_file", "total_active_file"}}
	cgroupV2 = cgroup{"sys/fs/cgroup", "memory.max", "memory.current", []string{"inactive_file", "active_file"}}
)

// room walks from the group up to the root, which is all that a container sees.
func (c cgroup) room(root fs.FS, group string) float64 {
	room := math.Inf(1)
	for group = path.Clean("/" + group); ; group = path.Dir(group) {
		dir := path.Join(c.mount, group)
		if left, ok := field(root, path.Join(dir, c.limit), ""); ok {
			used, _ := field(root, path.Join(dir, c.usage), "")
			for _, key := range c.cache {
				cached, _ := field(root, path.Join(dir, "memory.stat"), key)
				used -= cached
			}
			room = min(room, left-max(used, 0))
		}
		if group == "/" {
			return room
		}
	}
}

func addressRoom() float64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return math.Inf(1)
	}
	kib, _ := field(os.DirFS("/"), "proc/self/status", "VmSize:")
	const arenas = 128 << 20 // the heap grows in aligned steps of 64 MiB
	return float64(limit.Cur) - 1024*kib - arenas
}

// field returns the number after the word key in a file, or its first word if
// key is empty.
func field(root fs.FS, name, key string) (float64, bool) {
	text, err := fs.ReadFile(root, name)
	if err != nil {
		return 0, false
	}
	previous := ""
	for word := range strings.FieldsSeq(string(text)) {
		if previous == key {
			v, err := strconv.ParseFloat(word, 64)
			return v, err == nil
		}
		previous = word
	}
	return 0, false
}
