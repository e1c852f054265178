package main

import (
	"runtime"
	"syscall"
)

// preferHugePages asks the kernel to back the first size bytes of heap with 2 MB pages. A check
// would otherwise spend a quarter of its time on first touches of memory. The block is never
// touched here: the collection hands it back to Go's allocator, and the advice stays with its addresses.
func preferHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // A kernel without them is only slower.
	runtime.GC()
}
