package parallel

import (
	"context"
	"sync"
)

// Shared lets callers who want the same work done share its runs. The zero value is ready to use.
//
// A run that has begun may have read its input before a later caller changed
// it. So that caller joins the next run, which waits for this one and serves
// all who came meanwhile. Any number of callers at once cost two runs at most.
type Shared[V any] struct {
	mu sync.Mutex
	// latest holds the last run of each key, until it ends.
	latest map[string]*sharedRun[V]
}

type sharedRun[V any] struct {
	begun   bool
	callers int
	cancel  context.CancelFunc

	ended chan struct{}
	value V
	err   error
}

// Do returns the result of a run of work that began after the call did. Callers must not change it.
// The run is cancelled when all its callers have left, and the last of them waits for it to end.
func (s *Shared[V]) Do(ctx context.Context, key string, work func(context.Context) (V, error)) (V, error) {
	run := s.join(ctx, key, work)
	select {
	case <-run.ended:
		return run.value, run.err
	case <-ctx.Done():
	}
	if s.leave(run) {
		<-run.ended
	}
	var none V
	return none, ctx.Err()
}

func (s *Shared[V]) join(ctx context.Context, key string, work func(context.Context) (V, error)) *sharedRun[V] {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous := s.latest[key]
	if previous != nil && !previous.begun && previous.callers > 0 {
		previous.callers++
		return previous
	}
	run := &sharedRun[V]{callers: 1, ended: make(chan struct{})}
	ctx, run.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if s.latest == nil {
		s.latest = map[string]*sharedRun[V]{}
	}
	s.latest[key] = run
	go s.perform(ctx, key, previous, run, work)
	return run
}

func (s *Shared[V]) perform(ctx context.Context, key string, previous, run *sharedRun[V], work func(context.Context) (V, error)) {
	if previous != nil {
		<-previous.ended
	}
	s.mu.Lock()
	run.begun = true
	s.mu.Unlock()
	if run.err = ctx.Err(); run.err == nil {
		run.err = Guard(func() (err error) {
			run.value, err = work(ctx)
			return err
		})
	}
	run.cancel()
	s.mu.Lock()
	if s.latest[key] == run {
		delete(s.latest, key)
	}
	s.mu.Unlock()
	close(run.ended)
}

// leave reports whether the caller was the last of a run that has work to stop.
func (s *Shared[V]) leave(run *sharedRun[V]) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if run.callers--; run.callers > 0 {
		return false
	}
	run.cancel()
	return run.begun
}
