// Package open chooses and opens the view that a read gets. The view is of the index if the index was asked for and can
// answer, and otherwise of the sources. It covers one register, or all the registers in a store. No other package makes
// that choice. This package also words the lines that tell the reader where an answer came from.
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

// Session holds the flags with which one command line says where to read.
type Session struct {
	Workspace string // Workspace is the value of --workspace.
	// Index asks for an answer from the index, and must come only from a typed --index. The store is opened only if
	// Index is set, or if Source names a register that only the store has.
	Index  bool
	Source string
	At     string
	// OwnLines marks a read that, when it is for one register of a team, uses only that register's lines.
	OwnLines bool
	// NoWorkspace stops the search for a checkout, for a reader that must not depend on where it runs.
	NoWorkspace bool
}

// resolvedSession is a Session together with what was found for it: the settings, the index, the checkout and the
// toolkit.
type resolvedSession struct {
	Session
	settings reads.Settings
	index    Index
	helper   helper.Helper
	// errNoCheckout says why the sources cannot answer when index.Checkout is nil.
	errNoCheckout error
	// lastMembership holds the store's name for the checkout's register, and whether the store had other registers, as
	// of the last time that the index could be opened. It is nil until then.
	lastMembership atomic.Pointer[nameAndSharing]
}

// withoutWorkspace locates the configuration and the toolkit for the session, and looks for no checkout.
func (s Session) withoutWorkspace() *resolvedSession {
	return &resolvedSession{Session: s, helper: helper.Find(), index: Index{Config: config.Locate(), ObeysOff: true}}
}

// resolve checks the session's flags, and finds its settings and its checkout. It turns Index on if only the store can
// answer.
func (s Session) resolve(ctx context.Context) (*resolvedSession, error) {
	if s.Index && s.At != "" {
		return nil, fault.BadInput.Errorf("--at cannot go with --index: the index has only the present, and git is the history")
	}
	resolved := s.withoutWorkspace()
	var err error
	resolved.index, err = resolved.index.WithSource(s.Source)
	if err != nil {
		return nil, err
	}
	resolved.settings, err = reads.NewSettings()
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Workspace{}, workspace.ErrNone
	if !s.NoWorkspace {
		ws, err = workspace.Find(ctx, s.Workspace, resolved.helper)
	}
	switch {
	case err != nil && (s.Workspace != "" || fault.KindOf(err) == fault.Refused):
		return nil, err
	case err != nil:
		resolved.errNoCheckout = err
	default:
		resolved.index = resolved.index.WithCheckout(ws)
		resolved.errNoCheckout = fault.Unread.Errorf("the workspace is a checkout of %s, and not of %s; name that register's checkout with --workspace", ws.Source, resolved.index.Source)
	}
	if resolved.isOnlyInStore() {
		if resolved.Index = true; s.At != "" {
			return nil, fault.BadInput.Errorf("--at reads the workspace's history, so it cannot go with --source %s; name that register's checkout with --workspace", cmp.Or(resolved.index.Source, AllSources))
		}
	}
	return resolved, nil
}

// isOnlyInStore reports whether the session asks for all the registers, or for a register that has no checkout here.
func (rs *resolvedSession) isOnlyInStore() bool {
	return rs.index.All || rs.index.Source != "" && rs.index.Checkout == nil
}

// AnswerFunc is a function that computes a read's answer from a view.
type AnswerFunc[T any] = func(context.Context, *reads.View) (T, error)

// askResult holds the value, the origin and the error of one read. The origin may be set even if the read failed.
type askResult[T any] struct {
	value  T
	origin Origin
	err    error
}

// Ask calls use with a view of the index, if the session asks for the index and the index can answer. Otherwise it
// calls use with a view of the sources. It returns the origin even when there is an error.
func Ask[T any](ctx context.Context, s Session, use AnswerFunc[T]) (T, Origin, error) {
	var r askResult[T]
	resolved, err := s.resolve(ctx)
	if r.err = err; err == nil {
		r = askResolved(ctx, resolved, use)
	}
	return r.value, r.origin, r.err
}

// askResolved does the work of Ask for a session that is already resolved.
func askResolved[T any](ctx context.Context, rs *resolvedSession, use AnswerFunc[T]) askResult[T] {
	fromIndex := func(ctx context.Context, snapshot *Snapshot) (r askResult[T]) {
		view, err := rs.openIndexView(ctx, snapshot)
		if err != nil {
			return askResult[T]{err: err}
		}
		r.value, r.origin, r.err = AskIndexed(ctx, view, use)
		return r
	}
	if !rs.isOnlyInStore() {
		return askWithFallback(ctx, rs, fromIndex, func() askResult[T] { return askSources(ctx, rs, use) })
	}
	// There are no sources to fall back on, so the read fails if the index fails.
	r := askIndexWithin(ctx, rs.index, deadline.Or(deadlineWithoutFallback), fromIndex)
	if r.err != nil && !reads.IsQuestionError(r.err) && !errors.Is(r.err, ErrRegisterAbsent) && !errors.Is(r.err, errMayBeInLeftOut) {
		r.err = fault.Unread.Errorf("the index cannot answer (%s), and only it has %s", fault.WithKindPrefix(r.err).Error(), cmp.Or(rs.index.Source, "all the registers"))
	}
	return r
}

// errMayBeInLeftOut is wrapped by the error for a name that was not found, but may be in a register that is left out.
var errMayBeInLeftOut = errors.New("may be what was meant")

// AskIndexed calls use with a view of the index that is already open. If use cannot find a name that may be in a
// register that is left out, the error says so, in place of saying that the name is unknown.
func AskIndexed[T any](ctx context.Context, view *Indexed, use AnswerFunc[T]) (T, Origin, error) {
	value, err := use(ctx, view.View)
	if fault.KindOf(err) == fault.NotFound && view.MayBeLeftOut(err) {
		err = fault.Wiped.Errorf("%s %w, and is %s; as far as is known: %s", view.LeftOut[0].Source, errMayBeInLeftOut, view.LeftOut[0].Standing(), err.Error())
	}
	return value, view.Origin, err
}

// LaneDirectory returns the lookup of lane names, present and former, for the session's register.
func (s Session) LaneDirectory(ctx context.Context) (rules.Directory, error) {
	s.OwnLines = true
	directory, _, err := Ask(ctx, s, func(ctx context.Context, v *reads.View) (rules.Directory, error) {
		directories, err := v.Directories(ctx)
		return directories.Of(v.Registers[0]), err
	})
	return directory, err
}

// openIndexView opens the view of a snapshot that the session asks for. It also remembers the store's name for the
// chosen register, and whether the store has other registers, in case a later read falls back on the sources.
func (rs *resolvedSession) openIndexView(ctx context.Context, snapshot *Snapshot) (view *Indexed, err error) {
	chosen := snapshot.ChosenSource()
	registers := append(snapshot.registerNames(), lists.Map(snapshot.UnindexedChecks(), func(check store.Check) string { return check.Source })...)
	rs.lastMembership.Store(&nameAndSharing{chosen, slices.ContainsFunc(registers, func(source string) bool { return source != chosen })})
	if rs.OwnLines {
		view, err = snapshot.OpenOwnLinesView(ctx, rs.settings)
	} else {
		view, err = snapshot.OpenView(ctx, rs.settings)
	}
	if err == nil {
		view.Checkout = rs.index.Checkout
	}
	return view, err
}

const (
	// indexDeadline limits a read of the index, so that the sources still have time to answer within five seconds.
	indexDeadline = 3500 * time.Millisecond
	// deadlineWithoutFallback limits a read of the index that has no sources to fall back on.
	deadlineWithoutFallback = 30 * time.Second
)

// askWithFallback calls fromIndex if the session uses the index. It calls fromSources if the session does not, or if
// the index fails for a reason other than a mistake in the question.
func askWithFallback[T any](ctx context.Context, rs *resolvedSession, fromIndex func(context.Context, *Snapshot) askResult[T], fromSources func() askResult[T]) askResult[T] {
	if !rs.Index {
		return fromSources()
	}
	limit := min(deadline.Or(indexDeadline), indexDeadline)
	// With no checkout to fall back on, the index gets more time. A read of the worktrees never sets errNoCheckout,
	// since it can fall back on the toolkit.
	if rs.errNoCheckout != nil && rs.index.Checkout == nil {
		limit = deadline.Or(deadlineWithoutFallback)
	}
	indexed := askIndexWithin(ctx, rs.index, limit, fromIndex)
	if indexed.err == nil || reads.IsQuestionError(indexed.err) {
		return indexed
	}
	r := fromSources()
	r.origin.Fallback = indexed.err
	if r.err != nil && errors.Is(r.err, rs.errNoCheckout) {
		r.err = fault.Unread.Errorf("the index cannot answer (%s), and nor can the sources: %w", fault.WithKindPrefix(indexed.err).Error(), r.err)
	}
	return r
}

// askIndexWithin calls fromIndex with a snapshot of the index, and gives up shortly after the time limit.
func askIndexWithin[T any](ctx context.Context, index Index, limit time.Duration, fromIndex func(context.Context, *Snapshot) askResult[T]) askResult[T] {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// The read runs on a separate goroutine, since a hung mount ignores every deadline.
	done := make(chan askResult[T], 1)
	go func() {
		var r askResult[T]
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
		return askResult[T]{err: fault.Unreachable.Errorf("%w; see `lanes-index status`", deadline.Passed(limit))}
	}
}
