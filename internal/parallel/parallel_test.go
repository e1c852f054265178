package parallel

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestAPanicCostsOneCall(t *testing.T) {
	done := make([]bool, 50)
	errs := Each(t.Context(), len(done), func(i int) error {
		if i == 7 {
			panic("boom")
		}
		done[i] = true
		return nil
	})
	for i, err := range errs {
		if i == 7 {
			if err == nil || !strings.Contains(err.Error(), "boom") {
				t.Errorf("call 7: got %v, want the panic", err)
			}
		} else if err != nil || !done[i] {
			t.Errorf("call %d: done %v, error %v", i, done[i], err)
		}
	}
}

func TestCancelledWorkDoesNotStart(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	errs := Each(ctx, 3, func(int) error { return errors.New("ran") })
	for _, err := range errs {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
	}
}
