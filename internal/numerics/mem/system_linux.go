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

// adviseHuge asks the kernel to back the aligned part of b with transparent huge pages.
func adviseHuge(b []byte) {
	address := uintptr(unsafe.Pointer(&b[0]))
	skip := int(-address % hugeBytes)
	whole := (len(b) - skip) / hugeBytes * hugeBytes
	_ = unix.Madvise(b[skip:skip+whole], unix.MADV_HUGEPAGE) // only advice: small pages work too
}

func physicalRoom() float64 { return physicalRoomIn(os.DirFS("/")) }

// physicalRoomIn returns the least that the machine and each control group
// above this process leave, as the files under root report it.
func physicalRoomIn(root fs.FS) float64 {
	room := math.Inf(1)
	kib, ok := readNumber(root, "proc/meminfo", "MemAvailable:")
	if ok {
		room = 1024 * kib
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // absent: no control groups
	for line := range strings.Lines(string(groups)) {
		// A line is "id:controllers:path". Version 2 lists no controllers.
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(parts) < 3 {
			continue
		}
		controllers, group := parts[1], parts[2]
		switch {
		case controllers == "":
			room = min(room, cgroupV2.room(root, group))
		case strings.Contains(","+controllers+",", ",memory,"):
			room = min(room, cgroupV1.room(root, group))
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
	cgroupV1 = cgroup{
		mount: "sys/fs/cgroup/memory",
		limit: "memory.limit_in_bytes",
		usage: "memory.usage_in_bytes",
		cache: []string{"total_inactive_file", "total_active_file"},
	}
	cgroupV2 = cgroup{
		mount: "sys/fs/cgroup",
		limit: "memory.max",
		usage: "memory.current",
		cache: []string{"inactive_file", "active_file"},
	}
)

// room returns the least that the group and those above it leave. It must go all
// the way up, because a container sees its own group as the root.
func (c cgroup) room(root fs.FS, group string) float64 {
	room := math.Inf(1)
	group = path.Clean("/" + group)
	for {
		room = min(room, c.roomIn(root, path.Join(c.mount, group)))
		if group == "/" {
			return room
		}
		group = path.Dir(group)
	}
}

// roomIn returns what the limit of the group in dir leaves, or +Inf if it has none.
func (c cgroup) roomIn(root fs.FS, dir string) float64 {
	limit, ok := readNumber(root, path.Join(dir, c.limit), "")
	if !ok {
		return math.Inf(1)
	}
	used, _ := readNumber(root, path.Join(dir, c.usage), "")
	for _, key := range c.cache {
		cached, _ := readNumber(root, path.Join(dir, "memory.stat"), key)
		used -= cached
	}
	return limit - max(used, 0)
}

// addressRoom returns what the limit on the address space (ulimit -v) leaves.
func addressRoom() float64 {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_AS, &limit)
	if err != nil || limit.Cur == unix.RLIM_INFINITY {
		return math.Inf(1)
	}
	kib, _ := readNumber(os.DirFS("/"), "proc/self/status", "VmSize:")
	const arenas = 128 << 20 // the heap grows in aligned steps of 64 MiB
	return float64(limit.Cur) - 1024*kib - arenas
}

// readNumber returns the number after the word key in a file, or its first word if
// key is empty. It returns 0 and false if there is no such number.
func readNumber(root fs.FS, name, key string) (float64, bool) {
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
