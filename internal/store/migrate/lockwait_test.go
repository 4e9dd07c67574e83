package migrate

import (
	"slices"
	"testing"
)

func TestTheLockThatWasMissedLastIsTakenFirst(t *testing.T) {
	w := lockWait{missedLocks: []string{"lanes", "", "events", "lanes", "no_longer_needed"}}
	got := w.withMissedLocksFirst([]string{"schema_version", "holds", "events", "lanes"})
	if want := []string{"lanes", "events", "schema_version", "holds"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
