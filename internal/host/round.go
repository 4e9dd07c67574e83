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
	"strings"
	stdsync "sync"
	"sync/atomic"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/sync"
	"lanes-index/internal/workspace"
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
	err := fault.Contain(func() (err error) {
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

// level returns the tip at which the store and the remote both stood. A store that is ahead of what was fetched may only have
// been nudged since, so it fetches again. If the remote still lacks a commit that the store had before that, history was rewritten.
func (f *follower) level(ctx context.Context) (tip string, err error) {
	const mostFetches = 4
	var lacked string
	for range mostFetches {
		select {
		case <-f.host.fetchTurn.C:
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
		if tip, err = f.clone.Update(ctx); err != nil {
			return "", err
		}
		fetched := time.Now()
		indexed, isLevel, err := f.recordIfLevel(ctx, tip, fetched)
		if isLevel || err != nil {
			return tip, err
		}
		switch isAhead, err := f.syncMending(ctx, tip); {
		case err != nil:
			return "", err
		case isAhead && indexed == lacked && lacked != "":
			return "", f.rewritten(indexed)
		case isAhead:
			lacked = indexed
			continue
		}
		if _, isLevel, err := f.recordIfLevel(ctx, tip, fetched); isLevel || err != nil {
			return tip, err
		}
	}
	return "", errors.New("the store moved under each of several fetches; the next round tries again")
}

// inputs is all that a sync of a tip goes by.
func inputs(tip string) string {
	return fmt.Sprint(tip, workspace.ReadAliases(workspace.ToolkitAliasPath(helper.Find())))
}

// recordIfLevel returns the commit at which the store stands. It is level only if that is the tip, and no sync would change it.
func (f *follower) recordIfLevel(ctx context.Context, tip string, fetched time.Time) (indexed string, isLevel bool, err error) {
	err = f.host.withStore(ctx, func(s *store.Store, contents store.Contents) error {
		if err := f.enrol(ctx, s, contents); err != nil {
			return err
		}
		provenance, _ := contents.Find(f.name()) // One that is absent stands at no commit.
		if indexed, isLevel = provenance.Commit, provenance.Commit == tip && provenance.CheckCurrent() == nil && f.synced == inputs(tip); !isLevel {
			return nil
		}
		return s.RecordLevel(ctx, f.name(), fetched, intervalsInTouch*f.host.Every)
	})
	return indexed, isLevel, err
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

// syncMending makes the clone again if a sync cannot read it. It does so once for a tip, since the commit itself may be at fault.
func (f *follower) syncMending(ctx context.Context, tip string) (isAhead bool, err error) {
	isAhead, err = f.sync(ctx, tip)
	if err != nil && fault.KindOf(err) == fault.Unread && f.remadeAt != tip {
		if tip, err = f.clone.Remake(ctx); err == nil {
			f.remadeAt = tip
			isAhead, err = f.sync(ctx, tip)
		}
	}
	if err == nil {
		f.remadeAt = ""
	}
	return isAhead, err
}

// sync reports whether the store has a commit that the tip does not descend from.
func (f *follower) sync(ctx context.Context, tip string) (isAhead bool, err error) {
	checkout := workspace.Workspace{Root: f.clone.Dir, Branch: f.clone.Branch, Source: f.name()}
	if err := checkout.WriteName(); err != nil {
		return false, err
	}
	goesBy := inputs(tip)
	// With no Helper, the sync never runs the toolkit.
	request := sync.Request{Source: checkout.Source, Workspace: checkout, Config: f.host.Config, ToolkitAliases: workspace.ToolkitAliasPath(helper.Find())}
	task := sync.Task{
		Request: request,
		Run: func(ctx context.Context, options sync.Options) (outcome sync.Outcome, err error) {
			outcome.Source = request.Source
			err = fault.Contain(func() (err error) {
				outcome, err = sync.Run(ctx, request, options)
				return err
			})
			return outcome, err
		},
		Report: func(outcome sync.Outcome) {
			if isAhead = outcome.Declined != ""; outcome.Wrote {
				f.host.Writer.Report(outcome)
			}
		},
	}
	err = inTurn(ctx, f.host.syncTurn, func() error { return f.host.Writer.RunWhenFree(ctx, task) })
	if sync.IsDivergence(err) {
		return true, nil
	}
	if err == nil && !isAhead {
		f.synced = goesBy
	}
	return isAhead, err
}

var errRewritten = errors.New("its history was rewritten")

// rewritten has the whole command that accepts the remote's history, for the host's user to run in any shell.
func (f *follower) rewritten(indexed string) error {
	var words []string
	for _, name := range []string{"LANES_INDEX_CONFIG", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "LANES_BRANCH"} {
		if value := os.Getenv(name); name == "LANES_INDEX_CONFIG" && value != "" {
			words = append(words, name+"="+quote.Shell(f.host.Config.Path))
		} else if value != "" {
			words = append(words, name+"="+quote.Shell(value))
		}
	}
	command := strings.Join(append(words, "lanes-index reconcile --reset --workspace", quote.Shell(f.clone.Dir)), " ")
	return fmt.Errorf("%w: the remote's %s does not have the indexed register@%s. If the new history is right, run as the host's user: `%s`",
		errRewritten, f.clone.Branch, record.ShortSHA(indexed), command)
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
