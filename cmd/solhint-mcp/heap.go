package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	heapFloor = 32 << 20
	// A check keeps every tree until it ends, so an early collection would free little.
	checkHeapFloor = 96 << 20
	// goHeapFloor is where Go collects first with GOGC=100. It scales with GOGC.
	goHeapFloor = 4 << 20
	// Near heapCeiling, the heap grows between collections by as little as leastGrowth percent.
	heapCeiling = 320 << 20
	leastGrowth = 30
)

// raiseHeapFloor collects garbage no sooner than at a floor that suits the command. What a linter
// allocates for a file is garbage at once, so the live heap stays tiny, and Go
// would collect every few files. Large heaps keep Go's usual pace, and huge ones are collected sooner.
func raiseHeapFloor(args []string) {
	switch {
	case os.Getenv("GOGC") != "":
	case len(args) > 0 && args[0] == "check":
		preferHugePages(checkHeapFloor)
		paceCollector(checkHeapFloor, 0)
	default:
		paceCollector(heapFloor, 0)
	}
}

func paceCollector(floor, live uint64) {
	growth := floor * 100 / max(live, goHeapFloor)
	if live > goHeapFloor {
		growth = max(growth, min(200, heapCeiling*100/live), 100+leastGrowth) - 100
	}
	debug.SetGCPercent(int(growth))
	// A burst can outrun a collection. A limit makes whoever allocates help, and hands freed memory back.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(max(heapCeiling, live) * (100 + leastGrowth) / 100))
	}
	// This object dies in the next collection, which is how we hear of it.
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		paceCollector(floor, sample[0].Value.Uint64())
	}, struct{}{})
}
