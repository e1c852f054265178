package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// goHeapFloor is where Go collects first with GOGC=100. It scales with GOGC.
	goHeapFloor = 4 << 20
	// leastGrowth is by how many percent the heap grows between collections near its ceiling.
	leastGrowth = 30
)

// pace says when garbage is collected: no sooner than at floor, and then when the heap has
// grown by so many percent, or by less as it nears ceiling.
type pace struct{ floor, growth, ceiling uint64 }

var (
	// What a linter allocates for a file is garbage at once, so the live heap stays tiny, and Go would collect every few files.
	usualPace = pace{floor: 32 << 20, growth: 100, ceiling: 320 << 20}
	// A check keeps every tree until it ends, so a collection frees little.
	checkPace = pace{floor: 96 << 20, growth: 500, ceiling: 640 << 20}
)

// setPace chooses the pace that suits the command, unless the user has set one.
func setPace(args []string) {
	switch {
	case os.Getenv("GOGC") != "":
	case len(args) > 0 && args[0] == "check":
		debug.SetGCPercent(-1) // The block would set off a collection of its own.
		preferHugePages(int(checkPace.ceiling / 2))
		checkPace.follow(0)
	default:
		usualPace.follow(0)
	}
}

func (p pace) follow(live uint64) {
	growth := p.floor * 100 / max(live, goHeapFloor)
	if live > goHeapFloor {
		growth = max(growth, min(100+p.growth, p.ceiling*100/live), 100+leastGrowth) - 100
	}
	debug.SetGCPercent(int(growth))
	// A burst can outrun a collection. A limit makes whoever allocates help, and hands freed memory back.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(max(p.ceiling, live) * (100 + leastGrowth) / 100))
	}
	// This object dies in the next collection, which is how we hear of it.
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		p.follow(sample[0].Value.Uint64())
	}, struct{}{})
}
