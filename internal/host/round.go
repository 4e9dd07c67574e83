package host

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	stdsync "sync"
	"sync/atomic"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
)

// follower keeps one register synced, on its own goroutine. Each attempt to fetch and sync is called a round.
type follower struct {
	remote
	host  *Host
	clone git.Clone
	// storedName is the register's name in the store. It is nil until the store has been read.
	storedName atomic.Pointer[string]
	// firstRoundDone is closed when the first round has ended.
	firstRoundDone chan struct{}
	// markTried closes firstRoundDone. It is safe to call more than once.
	markTried func()
	// stop cancels the follower's rounds, and waits until they have ended. It is nil until start is called.
	stop func()

	// lastSyncInputs is what syncInputs returned for the last successful sync: the tip and the repository aliases. It
	// is empty if the next round must sync even when the store is already at the tip.
	lastSyncInputs string
	// remadeAtTip is the tip at which a failed sync last caused a fresh clone. tidiedAtTip is the tip at which the
	// clone was last repacked.
	remadeAtTip, tidiedAtTip string
	// lastLogged is the last message that logIfChanged wrote to the log, with its digits removed.
	lastLogged string
}

func (h *Host) newFollower(r remote) *follower {
	folder := fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.url+"\n"+h.branch)))
	f := &follower{remote: r, host: h, clone: git.Clone{Dir: filepath.Join(clonesDir(), folder), URL: r.url, Branch: h.branch}, firstRoundDone: make(chan struct{})}
	f.markTried = stdsync.OnceFunc(func() { close(f.firstRoundDone) })
	return f
}

// name returns the register's name in the store, or its name from the list until the store has been read.
func (f *follower) name() string { return cmp.Or(record.Value(f.storedName.Load()), f.source) }

func (f *follower) hasFinishedFirstRound() bool {
	select {
	case <-f.firstRoundDone:
		return true
	default:
		return false
	}
}

// start runs a round now and at each interval after, on a new goroutine, until ctx ends or stop is called.
func (f *follower) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var running stdsync.WaitGroup
	f.stop = func() { cancel(); running.Wait() }
	running.Go(func() {
		for ticks := time.Tick(f.host.Every); ctx.Err() == nil; {
			_ = f.runRound(ctx) // runRound has already logged and recorded the error.
			select {
			case <-ticks:
			case <-ctx.Done():
			}
		}
	})
}

// runRound tries once to bring the store level with the remote, and records the outcome in the log and the store.
func (f *follower) runRound(ctx context.Context) error {
	defer f.markTried()
	var tip string
	err := fault.CatchPanic(func() (err error) {
		if f.storedName.Load() == nil {
			err = f.host.withStore(ctx, func(s *store.Store, contents store.Contents) error { return f.enrol(ctx, s, contents) })
		}
		if err == nil {
			tip, err = f.syncToRemoteTip(ctx)
		}
		return err
	})
	switch {
	case ctx.Err() != nil:
	case err != nil:
		f.lastSyncInputs = ""
		f.logIfChanged(f.name() + " failed: " + err.Error())
		// If the store itself is down, this write fails too. The register is then later shown as out of touch, with no
		// cause given.
		_ = f.host.withStore(ctx, func(s *store.Store, _ store.Contents) error {
			return s.RecordFailure(ctx, f.name(), err.Error(), errors.Is(err, errHistoryRewritten))
		})
	default:
		f.logIfChanged(f.name() + " is level with its remote")
		f.markTried()
		f.tidyClone(ctx, tip)
	}
	return err
}

// logIfChanged logs a message about the register's state, unless it repeats the last such message. Numbers, such as how
// long a connection took to fail, are ignored in comparing the two.
func (f *follower) logIfChanged(state string) {
	if withoutDigits := regexp.MustCompile(`\d+`).ReplaceAllString(state, ""); withoutDigits != f.lastLogged {
		f.lastLogged = withoutDigits
		f.host.Writer.Warn(state)
	}
}

// tidyClone lets git repack the clone, once for each tip. A failure means that the clone is damaged.
func (f *follower) tidyClone(ctx context.Context, tip string) {
	if tip == f.tidiedAtTip {
		return
	}
	f.tidiedAtTip = tip
	if err := f.clone.Tidy(ctx); err != nil && ctx.Err() == nil {
		f.host.Writer.Warn(fmt.Sprintf("the clone of %s cannot be tidied, so it will be made again: %v", f.name(), err))
		// Without its objects, the clone's next fetch fails, and the clone is then made again.
		_ = os.RemoveAll(filepath.Join(f.clone.Dir, ".git", "objects"))
	}
}

// enrol looks up the register's name in the store, and records there that a host follows the register, unless that is
// already on record.
func (f *follower) enrol(ctx context.Context, s *store.Store, contents store.Contents) (err error) {
	name := f.nameInStore(lists.Map(contents.Sources, func(p store.Provenance) string { return p.Source }))
	if f.storedName.Swap(&name) == nil && name != f.source {
		f.host.Writer.Warn(f.source + " keeps the name that the store has for it, " + name)
	}
	// Since the host began to follow the register, somebody may have indexed it under another name. The host's record
	// under the name from the list is then obsolete, and is removed.
	if name != f.source && contents.Checks.Of(f.source).Source != "" {
		err = s.Unfollow(ctx, f.source)
	}
	if err == nil && contents.Checks.Of(name).Source == "" {
		err = s.Follow(ctx, name)
	}
	return err
}

// withStore connects to the store as the writer, creates or repairs the store as a sync would, and calls use.
func (h *Host) withStore(ctx context.Context, use func(*store.Store, store.Contents) error) error {
	return withSemaphore(ctx, h.storeTurns, func() error {
		cfg, err := h.Config.Load()
		if err != nil {
			return err
		}
		s, err := store.Open(ctx, cfg, store.Options{Access: driver.AsWriter})
		if err != nil {
			return err
		}
		defer s.Close()
		if _, err := s.MigrateIfNeeded(ctx, migrate.Goal{Schema: record.Schema}); err != nil {
			return err
		}
		contents, err := s.Contents(ctx)
		if err != nil {
			return err
		}
		return use(s, contents)
	})
}
