package mem

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

var globalMemoryStatus = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")

// memoryStatus is MEMORYSTATUSEX.
type memoryStatus struct {
	length, _      uint32
	_, physical    uint64
	_, committable uint64
	_, virtual, _  uint64
}

// physicalRoom returns the least of the free physical memory, commit limit and address space.
func physicalRoom() float64 {
	status := memoryStatus{length: uint32(unsafe.Sizeof(memoryStatus{}))}
	ok, _, _ := globalMemoryStatus.Call(uintptr(unsafe.Pointer(&status)))
	if ok == 0 {
		return math.Inf(1)
	}
	return float64(min(status.physical, status.committable, status.virtual))
}
