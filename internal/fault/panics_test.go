package fault

import (
	"strings"
	"testing"
)

func TestAPanicOnAnotherGoroutineBecomesAnError(t *testing.T) {
	err := CatchPanic(func() error {
		var group Group
		group.Go(func() { panic("a line that nobody foresaw") })
		group.Wait()
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "a line that nobody foresaw") {
		t.Errorf("got %v", err)
	}
}
