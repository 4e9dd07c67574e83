package storetest

import (
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/testbed"
)

func TestSharedRoundTripsCannotBeNested(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		migrateTo(t, e, record.Schema)
		testbed.Must(t, store.Read(t.Context(), e.Config(), func(snapshot *store.Snapshot) error {
			var finished []int
			read := func(i int) error {
				_, err := snapshot.Records(testbed.Source).LaneStates(t.Context())
				finished = append(finished, i)
				return err
			}
			err := snapshot.Together(t.Context(), 2, func(int) error { return snapshot.Together(t.Context(), 2, read) })
			if err == nil || !strings.Contains(err.Error(), "share them again") || len(finished) > 0 {
				t.Errorf("a nested call ran %v, and gave %v", finished, err)
			}
			err = snapshot.Together(t.Context(), 2, read)
			if !slices.Equal(finished, []int{0, 1}) {
				t.Errorf("the next call ran %v", finished)
			}
			return err
		}))
	})
}
