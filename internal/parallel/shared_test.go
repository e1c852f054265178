package parallel

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
)

func TestCallersShareTheNextRunAndNeverOneThatHasBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shared Shared[int]
		var callers sync.WaitGroup
		runs, proceed := 0, make(chan struct{})
		call := func(want int) {
			callers.Go(func() {
				got, err := shared.Do(t.Context(), "key", func(context.Context) (int, error) {
					<-proceed
					runs++
					return runs, nil
				})
				if got != want || err != nil {
					t.Errorf("got run %d, %v; want %d", got, err, want)
				}
			})
			synctest.Wait()
		}
		call(1)
		for range 10 {
			call(2)
		}
		close(proceed)
		callers.Wait()
	})
}

func TestARunIsCancelledWithItsLastCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shared Shared[int]
		proceed, stopped := make(chan struct{}), false
		go shared.Do(t.Context(), "key", func(context.Context) (int, error) { <-proceed; return 0, nil }) //nolint:errcheck // It only holds the key.
		synctest.Wait()
		var cancels []context.CancelFunc
		for range 2 {
			ctx, cancel := context.WithCancel(t.Context())
			cancels = append(cancels, cancel)
			go func() {
				if _, err := shared.Do(ctx, "key", func(ctx context.Context) (int, error) { <-ctx.Done(); stopped = true; return 0, ctx.Err() }); !errors.Is(err, context.Canceled) {
					t.Errorf("got %v", err)
				}
			}()
		}
		synctest.Wait()
		close(proceed)
		synctest.Wait()
		for i, cancel := range cancels {
			cancel()
			if synctest.Wait(); stopped != (i == 1) {
				t.Errorf("after %d of 2 callers left, stopped is %v", i+1, stopped)
			}
		}
	})
}
