package sync

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"
)

// askWorkstation starts to look up the name under which this machine writes, and returns a function that waits for the
// name. Unless askAgain is set, it reuses the last sync's name, because calling the toolkit would cost more than the
// rest of a small sync.
func (j *job) askWorkstation(ctx context.Context, askAgain bool) func() string {
	const timeout = 1500 * time.Millisecond
	if j.DryRun || j.Workstation != "" && !askAgain {
		return func() string { return j.Workstation }
	}
	answer := make(chan string, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		name, _ := j.Helper.Workstation(ctx) // The toolkit is optional, so an error is ignored.
		answer <- name
	}()
	return func() string {
		host, _ := os.Hostname()
		host, _, _ = strings.Cut(host, ".")
		j.Workstation = cmp.Or(<-answer, j.Workstation, host)
		return j.Workstation
	}
}
