// Package host keeps a team's index current. It follows each register's remote in a clone of its own, syncs what moved
// as the command line would, and records each check in the store, so that a reader can tell a quiet register from a dead one.
// It adds no rule.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	stdsync "sync"
	"time"

	"github.com/gofrs/flock"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/store"
	"lanes-index/internal/sync"
	"lanes-index/internal/workspace"
)

// Options say what to follow, and how.
type Options struct {
	List
	Every  time.Duration
	Config config.Location
	// Writer syncs, and its Warn is the host's log.
	Writer sync.Writer
}

// intervalsInTouch is for how many intervals a good check counts.
const intervalsInTouch = 10

// fetchSpacing is the least time between the starts of two fetches. An ssh server drops connections that all come at once.
const fetchSpacing = 40 * time.Millisecond

// Host follows the registers of a list. The caller must Close it.
type Host struct {
	Options
	branch string
	lock   *flock.Flock
	// listed is the list as it stood at the start, and hadFile whether its file has ever been read.
	listed  []remote
	hadFile bool
	// fetchTurn ticks when a fetch may start. A register holds nothing while it fetches, so one that hangs delays no other.
	fetchTurn *time.Ticker
	// syncTurn and storeTurns let one sync run at a time, and bound the connections to the store.
	syncTurn, storeTurns chan struct{}

	guard     stdsync.Mutex
	followers map[remote]*follower
}

// New refuses what no later round could mend. It takes the state folder for itself, and contacts nothing.
func New(options Options) (*Host, error) {
	h := &Host{Options: options, followers: map[remote]*follower{}, syncTurn: make(chan struct{}, 1), storeTurns: make(chan struct{}, 2)}
	listed, skipped, listErr := options.read(nil, !options.Required)
	branch, branchErr := workspace.LandedBranch()
	if err := cmp.Or(listErr, cmp.Or(skipped...), branchErr); err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, fault.BadInput.Errorf("there is no register to follow; give each one's URL as an argument, or on a line of %s", options.File)
	}
	cfg, err := options.Config.Load()
	if err == nil {
		err = store.CheckLogin(cfg, cfg.Writer)
	}
	if err == nil {
		err = os.MkdirAll(config.StateDir(), 0o700)
	}
	if err != nil {
		return nil, err
	}
	_, absent := os.Stat(options.File)
	h.listed, h.branch, h.hadFile = listed, branch, absent == nil
	h.lock = flock.New(filepath.Join(config.StateDir(), "lanes-index.host"))
	if taken, err := h.lock.TryLock(); !taken {
		return nil, cmp.Or(err, fault.Refused.Errorf("another host is running on the state folder %s; stop that one, or give this one its own XDG_STATE_HOME", config.StateDir()))
	}
	h.fetchTurn = time.NewTicker(fetchSpacing)
	for _, r := range listed {
		h.followers[r] = h.newFollower(r)
	}
	h.removeOtherClones()
	return h, nil
}

// Close lets another host start.
func (h *Host) Close() {
	h.fetchTurn.Stop()
	_ = h.lock.Close()
}

func clonesDir() string { return filepath.Join(config.StateDir(), "lanes-index.clones") }

// removeOtherClones runs only at the start, so that a list which is read half-saved costs no clone.
func (h *Host) removeOtherClones() {
	kept := lists.Set(lists.Map(h.all(), func(f *follower) string { return filepath.Base(f.clone.Dir) }))
	entries, _ := os.ReadDir(clonesDir()) // There is none at the first start.
	for _, entry := range entries {
		if !kept[entry.Name()] {
			_ = os.RemoveAll(filepath.Join(clonesDir(), entry.Name())) // The next start tries again.
		}
	}
}

func (h *Host) all() []*follower {
	h.guard.Lock()
	defer h.guard.Unlock()
	return slices.SortedFunc(maps.Values(h.followers), func(a, b *follower) int { return cmp.Compare(a.source, b.source) })
}

// Enrol records that the host follows each register, so that none reads as fine before it has been fetched.
// It fails with an Unreachable error if the store is down, which is worth waiting for.
func (h *Host) Enrol(ctx context.Context) error {
	return h.withStore(ctx, func(s *store.Store, contents store.Contents) (err error) {
		for _, f := range h.all() {
			err = cmp.Or(err, f.enrol(ctx, s, contents))
		}
		return err
	})
}

// Once does one round. Its error names each register that failed.
func (h *Host) Once(ctx context.Context) error {
	followers := h.all()
	failures := make([]error, len(followers))
	var rounds stdsync.WaitGroup
	for n, f := range followers {
		rounds.Go(func() { failures[n] = f.round(ctx) })
	}
	rounds.Wait()
	var failed []string
	for n, f := range followers {
		if failures[n] != nil {
			failed = append(failed, f.name())
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("%d of %d register(s) failed: %s", len(failed), len(followers), strings.Join(failed, ", "))
	}
	return nil
}

// Run follows the list until ctx ends, and returns once no git of its own is running.
func (h *Host) Run(ctx context.Context) {
	complaints := map[string]bool{}
	for ticks, listed := time.Tick(h.Every), h.listed; ctx.Err() == nil; {
		h.follow(ctx, listed)
		select {
		case <-ticks:
			listed, complaints = h.readAgain(listed, complaints)
		case <-ctx.Done():
		}
	}
	h.follow(ctx, nil)
}

// readAgain logs each thing that is wrong with the list once, for as long as it stays wrong.
func (h *Host) readAgain(last []remote, logged map[string]bool) (listed []remote, complaints map[string]bool) {
	listed, skipped, err := h.read(last, !h.hadFile)
	said := lists.Map(skipped, func(err error) string { return "skipped: " + err.Error() })
	if err != nil {
		listed, said = last, []string{err.Error() + "; the last list stands"}
	} else if _, absent := os.Stat(h.File); absent == nil {
		h.hadFile = true
	}
	for _, complaint := range lists.Where(said, func(complaint string) bool { return !logged[complaint] }) {
		h.Writer.Warn(complaint)
	}
	return listed, lists.Set(said)
}

// follow stops the followers of the registers that are no longer listed, and starts one for each that has none running.
func (h *Host) follow(ctx context.Context, listed []remote) {
	for _, f := range lists.Where(h.all(), func(f *follower) bool { return !slices.Contains(listed, f.remote) }) {
		if f.stop != nil {
			f.stop()
		}
		if ctx.Err() == nil && !slices.ContainsFunc(listed, f.isSameRepository) {
			h.Writer.Warn(f.name() + " is no longer followed. Its rows stay, and it will be out of touch; `lanes-index status` says what to do")
		}
		h.guard.Lock()
		delete(h.followers, f.remote)
		h.guard.Unlock()
	}
	h.guard.Lock()
	defer h.guard.Unlock()
	for _, r := range listed {
		if h.followers[r] == nil {
			h.followers[r] = h.newFollower(r)
		}
		if f := h.followers[r]; f.stop == nil {
			f.start(ctx)
		}
	}
}

// IsListed reports whether a source is on the list.
func (h *Host) IsListed(source string) bool {
	return slices.ContainsFunc(h.all(), func(f *follower) bool { return f.name() == source })
}

// IsUntried reports whether a source is on the list, and its first round has yet to end.
func (h *Host) IsUntried(source string) bool {
	return slices.ContainsFunc(h.all(), func(f *follower) bool { return f.name() == source && !f.isTried() })
}

// AwaitFirstRound returns when each register that is on the list now has been tried, or when ctx ends.
func (h *Host) AwaitFirstRound(ctx context.Context) {
	for _, f := range h.all() {
		select {
		case <-f.tried:
		case <-ctx.Done():
		}
	}
}

// inTurn waits for one of some turns, and holds it while it works.
func inTurn(ctx context.Context, turns chan struct{}, work func() error) error {
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// IsWorthWaitingFor reports whether an error is that of a store which is down.
func IsWorthWaitingFor(err error) bool {
	return err != nil && fault.KindOf(err) == fault.Unreachable && !errors.Is(err, context.Canceled)
}
