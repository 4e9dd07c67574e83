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

// follower does the rounds of one register, on a goroutine of its own.
type follower struct {
	remote
	host  *Host
	clone git.Clone
	// stored is the register's name in the store, once that has been read.
	stored atomic.Pointer[string]
	// tried is closed when the first round has ended.
	tried    chan struct{}
	hasTried func()
	// stop ends its rounds, and waits for that. It is nil until they have started.
	stop func()

	// synced is what the last sync went by, or is empty if the next round must sync whatever it finds.
	synced string
	// remadeAt is the tip at which a sync's failure last had the clone made again, and tidiedAt the one at which it was last tidied.
	remadeAt, tidiedAt string
	// logged is the state that the log last gave.
	logged string
}

func (h *Host) newFollower(r remote) *follower {
	folder := fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.url+"\n"+h.branch)))
	f := &follower{remote: r, host: h, clone: git.Clone{Dir: filepath.Join(clonesDir(), folder), URL: r.url, Branch: h.branch}, tried: make(chan struct{})}
	f.hasTried = stdsync.OnceFunc(func() { close(f.tried) })
	return f
}

func (f *follower) name() string { return cmp.Or(record.Value(f.stored.Load()), f.source) }

func (f *follower) isTried() bool {
	select {
	case <-f.tried:
		return true
	default:
		return false
	}
}

func (f *follower) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var running stdsync.WaitGroup
	f.stop = func() { cancel(); running.Wait() }
	running.Go(func() {
		for ticks := time.Tick(f.host.Every); ctx.Err() == nil; {
			_ = f.round(ctx) // It has been logged and recorded.
			select {
			case <-ticks:
			case <-ctx.Done():
			}
		}
	})
}

// round tries once to make the store level with the remote, and records how that went.
func (f *follower) round(ctx context.Context) error {
	defer f.hasTried()
	var tip string
	err := fault.CatchPanic(func() (err error) {
		if f.stored.Load() == nil {
			err = f.host.withStore(ctx, func(s *store.Store, contents store.Contents) error { return f.enrol(ctx, s, contents) })
		}
		if err == nil {
			tip, err = f.level(ctx)
		}
		return err
	})
	switch {
	case ctx.Err() != nil:
	case err != nil:
		f.synced = ""
		f.log(f.name() + " failed: " + err.Error())
		// If the store is what failed, the register goes out of touch with no cause on record.
		_ = f.host.withStore(ctx, func(s *store.Store, _ store.Contents) error {
			return s.RecordFailure(ctx, f.name(), err.Error(), errors.Is(err, errRewritten))
		})
	default:
		f.log(f.name() + " is level with its remote")
		f.hasTried()
		f.tidy(ctx, tip)
	}
	return err
}

// log passes over a state that differs from the last only in its numbers, such as how long a connection took to fail.
func (f *follower) log(state string) {
	if gist := regexp.MustCompile(`\d+`).ReplaceAllString(state, ""); gist != f.logged {
		f.logged = gist
		f.host.Writer.Warn(state)
	}
}

func (f *follower) tidy(ctx context.Context, tip string) {
	if tip == f.tidiedAt {
		return
	}
	f.tidiedAt = tip
	if err := f.clone.Tidy(ctx); err != nil && ctx.Err() == nil {
		f.host.Writer.Warn(fmt.Sprintf("the clone of %s cannot be tidied, so it will be made again: %v", f.name(), err))
		_ = os.RemoveAll(filepath.Join(f.clone.Dir, ".git", "objects")) // The next fetch then fails, and makes the clone again.
	}
}

// enrol finds the register's name in the store, and gives it a check there if it has none.
func (f *follower) enrol(ctx context.Context, s *store.Store, contents store.Contents) (err error) {
	name := f.nameIn(lists.Map(contents.Sources, func(p store.Provenance) string { return p.Source }))
	if f.stored.Swap(&name) == nil && name != f.source {
		f.host.Writer.Warn(f.source + " keeps the name that the store has for it, " + name)
	}
	// Somebody may have indexed it under another name before its first fetch.
	if name != f.source && contents.Checks.Of(f.source).Source != "" {
		err = s.Unfollow(ctx, f.source)
	}
	if err == nil && contents.Checks.Of(name).Source == "" {
		err = s.Follow(ctx, name)
	}
	return err
}

// withStore connects as the writer, and creates or mends the store as a sync would.
func (h *Host) withStore(ctx context.Context, use func(*store.Store, store.Contents) error) error {
	return inTurn(ctx, h.storeTurns, func() error {
		cfg, err := h.Config.Load()
		if err != nil {
			return err
		}
		s, err := store.Open(ctx, cfg, store.Options{Access: driver.AsWriter})
		if err != nil {
			return err
		}
		defer s.Close()
		if _, err := s.Prepare(ctx, migrate.Goal{Schema: record.Schema}); err != nil {
			return err
		}
		contents, err := s.Contents(ctx)
		if err != nil {
			return err
		}
		return use(s, contents)
	})
}
