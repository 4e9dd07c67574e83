// Package open chooses and opens the view that a read gets: the index if that was asked for and can answer, and otherwise
// the sources; one register, or all of a store's. Nothing else makes that choice. It also words the lines that say which it was.
package open

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/helper"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/rules"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

// Session is where one command line says to look.
type Session struct {
	Workspace string // the value of --workspace
	// Index must come from a typed flag and from nothing else. The store is opened only for it, or for a Source that only the store has.
	Index  bool
	Source string
	At     string
	// OwnLines marks a read that shows a member nothing of the other registers.
	OwnLines bool
	// NoWorkspace marks a reader that speaks for no checkout, whatever lies around it.
	NoWorkspace bool
}

// place is a session, resolved.
type place struct {
	Session
	settings reads.Settings
	index    Index
	helper   helper.Helper
	// noCheckout is why the sources cannot answer, if index.Checkout is nil.
	noCheckout error
	// seen is what the index said of the checkout's register when it could last be opened.
	seen atomic.Pointer[standing]
}

func (s Session) withoutWorkspace() *place {
	return &place{Session: s, helper: helper.Find(), index: Index{Config: config.Locate(), ObeysOff: true}}
}

func (s Session) resolve(ctx context.Context) (*place, error) {
	if s.Index && s.At != "" {
		return nil, fault.BadInput.Errorf("--at cannot go with --index: the index has only the present, and git is the history")
	}
	p := s.withoutWorkspace()
	var err error
	p.index, err = p.index.WithSource(s.Source)
	if err != nil {
		return nil, err
	}
	p.settings, err = reads.NewSettings()
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Workspace{}, workspace.ErrNone
	if !s.NoWorkspace {
		ws, err = workspace.Find(ctx, s.Workspace, p.helper)
	}
	switch {
	case err != nil && (s.Workspace != "" || fault.KindOf(err) == fault.Refused):
		return nil, err
	case err != nil:
		p.noCheckout = err
	default:
		p.index = p.index.WithCheckout(ws)
		p.noCheckout = fault.Unread.Errorf("the workspace is a checkout of %s, and not of %s; name that register's checkout with --workspace", ws.Source, p.index.Source)
	}
	if p.isOnlyInStore() {
		if p.Index = true; s.At != "" {
			return nil, fault.BadInput.Errorf("--at reads the workspace's history, so it cannot go with --source %s; name that register's checkout with --workspace", cmp.Or(p.index.Source, AllSources))
		}
	}
	return p, nil
}

// isOnlyInStore reports whether it asks for all the registers, or for one of which there is no checkout here.
func (p *place) isOnlyInStore() bool {
	return p.index.All || p.index.Source != "" && p.index.Checkout == nil
}

// Use is what a read does with a view.
type Use[T any] = func(context.Context, *reads.View) (T, error)

// result is what a read gave. It has its origin even when it failed.
type result[T any] struct {
	value  T
	origin Origin
	err    error
}

// Ask uses a view of the index if the session says so and that can answer, and otherwise one of the sources.
// It returns the origin even when there is an error.
func Ask[T any](ctx context.Context, s Session, use Use[T]) (T, Origin, error) {
	var r result[T]
	p, err := s.resolve(ctx)
	if r.err = err; err == nil {
		r = askAt(ctx, p, use)
	}
	return r.value, r.origin, r.err
}

func askAt[T any](ctx context.Context, p *place, use Use[T]) result[T] {
	fromIndex := func(ctx context.Context, snapshot *Snapshot) (r result[T]) {
		view, err := p.indexed(ctx, snapshot)
		if err != nil {
			return result[T]{err: err}
		}
		r.value, r.origin, r.err = AskIndexed(ctx, view, use)
		return r
	}
	if !p.isOnlyInStore() {
		return fallingBack(ctx, p, fromIndex, func() result[T] { return askSources(ctx, p, use) })
	}
	// There are no sources to fall back on, so the failure of the index is the read's.
	r := askInTime(ctx, p.index, deadline.Or(patience), fromIndex)
	if r.err != nil && !reads.IsAnswer(r.err) && !errors.Is(r.err, ErrAbsent) && !errors.Is(r.err, errMayBeMeant) {
		r.err = fault.Unread.Errorf("the index cannot answer (%s), and only it has %s", fault.WithKindPrefix(r.err).Error(), cmp.Or(p.index.Source, "all the registers"))
	}
	return r
}

var errMayBeMeant = errors.New("may be what was meant")

// AskIndexed uses a view of the index that is open already. A name that it lacks is not called unknown while a register is left out,
// unless that could only be the name of one of the member's lanes.
func AskIndexed[T any](ctx context.Context, view *Indexed, use Use[T]) (T, Origin, error) {
	value, err := use(ctx, view.View)
	if fault.KindOf(err) == fault.NotFound && view.MayBeLeftOut(err) {
		err = fault.Wiped.Errorf("%s %w, and is %s; as far as is known: %s", view.LeftOut[0].Source, errMayBeMeant, view.LeftOut[0].Standing(), err.Error())
	}
	return value, view.Origin, err
}

// Directory knows the lanes of the session's register by name.
func (s Session) Directory(ctx context.Context) (rules.Directory, error) {
	s.OwnLines = true
	directory, _, err := Ask(ctx, s, func(ctx context.Context, v *reads.View) (rules.Directory, error) {
		directories, err := v.Directories(ctx)
		return directories.Of(v.Registers[0]), err
	})
	return directory, err
}

func (p *place) indexed(ctx context.Context, snapshot *Snapshot) (view *Indexed, err error) {
	own := snapshot.SourceName()
	registers := append(snapshot.registerNames(), lists.Map(snapshot.Unindexed(), func(check store.Check) string { return check.Source })...)
	p.seen.Store(&standing{own, slices.ContainsFunc(registers, func(source string) bool { return source != own })})
	if p.OwnLines {
		view, err = snapshot.OwnLines(ctx, p.settings)
	} else {
		view, err = snapshot.OpenView(ctx, p.settings)
	}
	if err == nil {
		view.Checkout = p.index.Checkout
	}
	return view, err
}

const (
	// indexDeadline leaves the sources time to answer within five seconds.
	indexDeadline = 3500 * time.Millisecond
	// patience is for a read that has no sources to fall back on.
	patience = 30 * time.Second
)

func fallingBack[T any](ctx context.Context, p *place, fromIndex func(context.Context, *Snapshot) result[T], fromSources func() result[T]) result[T] {
	if !p.Index {
		return fromSources()
	}
	limit := min(deadline.Or(indexDeadline), indexDeadline)
	if p.noCheckout != nil && p.index.Checkout == nil { // The worktrees have no checkout, and still have a helper to fall back on.
		limit = deadline.Or(patience)
	}
	indexed := askInTime(ctx, p.index, limit, fromIndex)
	if indexed.err == nil || reads.IsAnswer(indexed.err) {
		return indexed
	}
	r := fromSources()
	r.origin.Fallback = indexed.err
	if r.err != nil && errors.Is(r.err, p.noCheckout) {
		r.err = fault.Unread.Errorf("the index cannot answer (%s), and nor can the sources: %w", fault.WithKindPrefix(indexed.err).Error(), r.err)
	}
	return r
}

func askInTime[T any](ctx context.Context, index Index, limit time.Duration, fromIndex func(context.Context, *Snapshot) result[T]) result[T] {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// On its own goroutine, since a hung mount ignores every deadline.
	done := make(chan result[T], 1)
	go func() {
		var r result[T]
		err := index.Read(ctx, func(snapshot *Snapshot) error {
			r = fromIndex(ctx, snapshot)
			return r.err
		})
		r.err = err
		done <- r
	}()
	select {
	case r := <-done:
		return r
	case <-time.After(limit + 200*time.Millisecond):
		return result[T]{err: fault.Unreachable.Errorf("%w; see `lanes-index status`", deadline.Passed(limit))}
	}
}
