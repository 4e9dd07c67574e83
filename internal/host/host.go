// Package host keeps a team's index current. It follows each register's remote in a private clone, and syncs new
// commits as the command line would. It records in the store when it last fetched and synced each register, and whether
// that worked, so that a reader can tell a quiet register from one that cannot be reached. It adds no rule about what a
// register means.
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

// Options say which registers a Host follows, and how.
type Options struct {
	List
	// Every is the interval at which each register is fetched and synced.
	Every  time.Duration
	Config config.Location
	// Writer runs the syncs. Its Warn function also serves as the host's log.
	Writer sync.Writer
}

// intervalsUntilOutOfTouch is how many intervals of Options.Every may pass after a register's last successful fetch and
// sync before the register counts as out of touch.
const intervalsUntilOutOfTouch = 10

// minTimeBetweenFetches is the least time between the starts of two fetches. An ssh server drops a burst of
// connections.
const minTimeBetweenFetches = 40 * time.Millisecond

// Host keeps the registers on a list synced with their remotes. The caller must Close it.
type Host struct {
	Options
	branch    string
	stateLock *flock.Flock
	// initialList holds the registers that were listed when the host started.
	initialList []remote
	// listFileSeen is true once the list's file has been read. From then on, a missing file is an error.
	listFileSeen bool
	// fetchTurn ticks each time a fetch may start. A fetch holds no lock, so a hung fetch delays no other register.
	fetchTurn *time.Ticker
	// syncTurn and storeTurns are semaphores. syncTurn lets one sync run at a time, and storeTurns limits how many
	// connections withStore has open at once.
	syncTurn, storeTurns chan struct{}

	followersMutex stdsync.Mutex
	followers      map[remote]*follower
}

// New returns a Host that has locked the state folder, so that no second host can use that folder. It fails on faults
// that retrying could not mend, such as a bad list of registers or a bad configuration. It contacts neither the store
// nor any remote.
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
	_, statErr := os.Stat(options.File)
	h.initialList, h.branch, h.listFileSeen = listed, branch, statErr == nil
	h.stateLock = flock.New(filepath.Join(config.StateDir(), "lanes-index.host"))
	if taken, err := h.stateLock.TryLock(); !taken {
		return nil, cmp.Or(err, fault.Refused.Errorf("another host is running on the state folder %s; stop that one, or give this one its own XDG_STATE_HOME", config.StateDir()))
	}
	h.fetchTurn = time.NewTicker(minTimeBetweenFetches)
	for _, r := range listed {
		h.followers[r] = h.newFollower(r)
	}
	h.removeUnlistedClones()
	return h, nil
}

// Close unlocks the state folder, so that another host can start.
func (h *Host) Close() {
	h.fetchTurn.Stop()
	_ = h.stateLock.Close()
}

func clonesDir() string { return filepath.Join(config.StateDir(), "lanes-index.clones") }

// removeUnlistedClones deletes the clones of registers that are not on the list. It runs only at the start, so that
// reading a half-saved list later never deletes a clone.
func (h *Host) removeUnlistedClones() {
	kept := lists.Set(lists.Map(h.sortedFollowers(), func(f *follower) string { return filepath.Base(f.clone.Dir) }))
	entries, _ := os.ReadDir(clonesDir()) // The folder does not exist at the first start.
	for _, entry := range entries {
		if !kept[entry.Name()] {
			// If the removal fails, the next start tries again.
			_ = os.RemoveAll(filepath.Join(clonesDir(), entry.Name()))
		}
	}
}

func (h *Host) sortedFollowers() []*follower {
	h.followersMutex.Lock()
	defer h.followersMutex.Unlock()
	return slices.SortedFunc(maps.Values(h.followers), func(a, b *follower) int { return cmp.Compare(a.source, b.source) })
}

// Enrol records in the store that the host follows each register, so that no register looks healthy before its first
// fetch. If the store is down, the error is of kind Unreachable, and the caller may wait and try again.
func (h *Host) Enrol(ctx context.Context) error {
	return h.withStore(ctx, func(s *store.Store, contents store.Contents) (err error) {
		for _, f := range h.sortedFollowers() {
			err = cmp.Or(err, f.enrol(ctx, s, contents))
		}
		return err
	})
}

// RunOneRound fetches and syncs every register once, all at the same time. Its error names each register that failed.
func (h *Host) RunOneRound(ctx context.Context) error {
	followers := h.sortedFollowers()
	failures := make([]error, len(followers))
	var rounds stdsync.WaitGroup
	for n, f := range followers {
		rounds.Go(func() { failures[n] = f.runRound(ctx) })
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

// Run keeps the listed registers synced until ctx ends, and reads the list again at each interval. It returns once
// every git process that it started has ended.
func (h *Host) Run(ctx context.Context) {
	complaints := map[string]bool{}
	for ticks, listed := time.Tick(h.Every), h.initialList; ctx.Err() == nil; {
		h.updateFollowers(ctx, listed)
		select {
		case <-ticks:
			listed, complaints = h.rereadList(listed, complaints)
		case <-ctx.Done():
		}
	}
	h.updateFollowers(ctx, nil)
}

// rereadList reads the list of registers again. If the file cannot be read, it returns last, the list from before.
// complaints holds a message for each fault that it found. The caller passes these back as logged the next time, so
// that a lasting fault is logged only once.
func (h *Host) rereadList(last []remote, logged map[string]bool) (listed []remote, complaints map[string]bool) {
	listed, skipped, err := h.read(last, !h.listFileSeen)
	messages := lists.Map(skipped, func(err error) string { return "skipped: " + err.Error() })
	if err != nil {
		listed, messages = last, []string{err.Error() + "; the last list stands"}
	} else if _, statErr := os.Stat(h.File); statErr == nil {
		h.listFileSeen = true
	}
	for _, complaint := range lists.Where(messages, func(complaint string) bool { return !logged[complaint] }) {
		h.Writer.Warn(complaint)
	}
	return listed, lists.Set(messages)
}

// updateFollowers stops the followers of registers that are no longer listed, and starts a follower for each listed
// register that has none running.
func (h *Host) updateFollowers(ctx context.Context, listed []remote) {
	for _, f := range lists.Where(h.sortedFollowers(), func(f *follower) bool { return !slices.Contains(listed, f.remote) }) {
		if f.stop != nil {
			f.stop()
		}
		if ctx.Err() == nil && !slices.ContainsFunc(listed, f.isSameRepository) {
			h.Writer.Warn(f.name() + " is no longer followed. Its rows stay, and it will be out of touch; `lanes-index status` says what to do")
		}
		h.followersMutex.Lock()
		delete(h.followers, f.remote)
		h.followersMutex.Unlock()
	}
	h.followersMutex.Lock()
	defer h.followersMutex.Unlock()
	for _, r := range listed {
		if h.followers[r] == nil {
			h.followers[r] = h.newFollower(r)
		}
		if f := h.followers[r]; f.stop == nil {
			f.start(ctx)
		}
	}
}

// IsListed reports whether the register with the given source name is on the host's list. It reads the list's file
// afresh, since an operator may take a register off the list and run `lanes-index forget` on it before Run next reads
// that file.
func (h *Host) IsListed(source string) bool {
	listed, _, err := h.read(nil, false)
	return slices.ContainsFunc(h.sortedFollowers(), func(f *follower) bool {
		return f.name() == source && (err != nil || slices.ContainsFunc(listed, f.isSameRepository))
	})
}

// IsUntried reports whether a register is on the list, and the host's first attempt to fetch and sync it has not yet
// ended.
func (h *Host) IsUntried(source string) bool {
	return slices.ContainsFunc(h.sortedFollowers(), func(f *follower) bool { return f.name() == source && !f.hasFinishedFirstRound() })
}

// AwaitFirstRound waits until every register now on the list has finished its first round, or until ctx ends.
func (h *Host) AwaitFirstRound(ctx context.Context) {
	for _, f := range h.sortedFollowers() {
		select {
		case <-f.firstRoundDone:
		case <-ctx.Done():
		}
	}
}

// withSemaphore waits for a free slot in the semaphore turns, and holds the slot while work runs.
func withSemaphore(ctx context.Context, turns chan struct{}, work func() error) error {
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// IsStoreDown reports whether err means that the store is down, so that a later try may succeed.
func IsStoreDown(err error) bool {
	return err != nil && fault.KindOf(err) == fault.Unreachable && !errors.Is(err, context.Canceled)
}
