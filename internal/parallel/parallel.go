// Package parallel spreads independent pieces of work over the cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work(i) for every i below n, on one goroutine per core, and returns
// each call's error at its index. A panic becomes that call's error, so one bad
// input cannot take the others or the process with it. Once ctx is done, the
// calls not yet started fail with its error.
func Each(ctx context.Context, n int, work func(i int) error) []error {
	errs := make([]error, n)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if errs[i] = ctx.Err(); errs[i] == nil {
					errs[i] = Guard(func() error { return work(i) })
				}
			}
		})
	}
	workers.Wait()
	return errs
}

// Guard calls work and returns a panic as an error.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %v", cause)
		}
	}()
	return work()
}
