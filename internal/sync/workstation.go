package sync

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"
)

// askWorkstation starts to find the name under which this machine writes, and returns a function that waits for it.
// A small sync takes the one that the last had, since a call of the toolkit would cost more than all the rest.
func (j *job) askWorkstation(ctx context.Context, afresh bool) func() string {
	const patience = 1500 * time.Millisecond
	if j.DryRun || j.Workstation != "" && !afresh {
		return func() string { return j.Workstation }
	}
	named := make(chan string, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		name, _ := j.Helper.Workstation(ctx) // the toolkit is optional
		named <- name
	}()
	return func() string {
		host, _ := os.Hostname()
		host, _, _ = strings.Cut(host, ".")
		j.Workstation = cmp.Or(<-named, j.Workstation, host)
		return j.Workstation
	}
}
