package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"lanes-index/internal/testbed"
)

func TestEveryIncrementalSyncConverges(t *testing.T) {
	t.Parallel()
	for seed := range seededTestRepeats(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
				e.Env = append(e.Env, "LANES_EDIT=absent")
				h := fileEditor{rand.New(rand.NewPCG(uint64(seed), 6)), e}
				for commit := range 40 {
					// Every other commit only appends to one log, since a sync has a separate fast path for that.
					if log := h.logPath(); commit%2 == 1 {
						e.Write(log, e.Read(log)+h.randomLineFor(log)+"\n")
					} else {
						for range 1 + h.IntN(7) {
							h.change()
						}
					}
					e.Land()
					e.Expect(0, "upserted", "sync")
					e.Expect(0, "nothing differs", "reconcile")
				}
				for _, read := range []string{
					"lanes --closed", "holds", "landings", "attention", "check", "timeline --limit 0", "history --all --every-verb",
					"who o/r#1", "who short#02", "show widget-1", "show o/r", "show o/r#1",
					"incidents --all", "brief widget-2 --since 2026-10-04", "brief --since 2026-10-04", "incidents --all --lane widget-2", "timeline --object o/r#2 --linked", "timeline --repo o/r --linked", "report --since 2026-10-01 --until 2026-10-09",
				} {
					args := strings.Fields(read + " --json")
					expectSameAnswer(t, read, e.Run(args...), withoutReadLine(t, e.Run(append(args, "--index")...), `^read: index `))
				}
				synced := e.Store.DumpWithoutWriteDetails()
				e.Store.Wipe()
				e.Expect(0, "upserted", "sync")
				expectEqual(t, "a rebuild", synced, e.Store.DumpWithoutWriteDetails())
			})
		})
	}
}
