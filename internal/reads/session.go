package reads

import (
	"cmp"
	"context"
	"errors"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/ident"
	"lanes-index/internal/source"
	"lanes-index/internal/source/direct"
	"lanes-index/internal/steps"
	"lanes-index/internal/workspace"
)

// Session is where one command line says to look.
type Session struct {
	Workspace string // the value of --workspace
	// Index must come from a typed flag and from nothing else. Without it the store is never opened.
	Index  bool
	Source string
	At     string
}

// place is a session, resolved.
type place struct {
	Session
	settings Settings
	index    Index
	helper   helper.Helper
	// noCheckout is why the sources cannot answer, if index.Checkout is nil.
	noCheckout error
}

func (s Session) withoutWorkspace() *place {
	return &place{Session: s, helper: helper.Find(), index: Index{Config: config.Locate(), ObeysOff: true}}
}

func (s Session) resolve(ctx context.Context) (*place, error) {
	if s.Index && s.At != "" {
		return nil, fault.BadInput.Errorf("--at cannot go with --index: the index has only the present, and git is the history")
	}
	if s.Source == AllSources && !s.Index {
		return nil, fault.BadInput.Errorf("--source all needs --index: only the store has the other registers")
	}
	p := s.withoutWorkspace()
	var err error
	p.index, err = p.index.Named(s.Source)
	if err != nil {
		return nil, err
	}
	p.settings, err = NewSettings()
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Find(ctx, s.Workspace, p.helper)
	switch {
	case err != nil && (s.Workspace != "" || fault.KindOf(err) == fault.Refused):
		return nil, err
	case err != nil:
		p.noCheckout = err
	default:
		p.index = p.index.WithCheckout(ws)
		p.noCheckout = fault.Unread.Errorf("the workspace is a checkout of %s, and not of %s; "+
			"read that with --index, or name its checkout with --workspace", ws.Source, p.index.Source)
	}
	return p, nil
}

// Ask puts a question to the index if the session says so and it can answer, and otherwise to the sources.
// The answer has its origin even when there is an error.
func Ask[T any](ctx context.Context, s Session, question Question[T]) (Answer[T], error) {
	p, err := s.resolve(ctx)
	if err != nil {
		return Answer[T]{}, err
	}
	if p.index.All {
		return askAll(ctx, p, question)
	}
	fromIndex := func(ctx context.Context, snapshot *Snapshot) (Answer[T], error) {
		view, err := p.register(ctx, snapshot)
		if err != nil {
			return Answer[T]{}, err
		}
		return AskIndexed(ctx, view, question)
	}
	return fallingBack(ctx, p, fromIndex, func() (Answer[T], error) { return askSources(ctx, p, question) })
}

// askAll has no sources to fall back on, so it gives the index longer, and its failure is the read's.
func askAll[T any](ctx context.Context, p *place, question Question[T]) (Answer[T], error) {
	const patience = 30 * time.Second
	answer, err := askInTime(ctx, p.index, deadline.Or(patience), func(ctx context.Context, snapshot *Snapshot) (Answer[T], error) {
		view, err := snapshot.Team(ctx, p.settings)
		if err != nil {
			return Answer[T]{}, err
		}
		return AskIndexed(ctx, view, question)
	})
	if err != nil && !IsAnswer(err) {
		err = fault.Unread.Errorf("the index cannot answer (%s: %s), and the sources have only one register", fault.KindOf(err), err.Error())
	}
	return answer, err
}

// AskIndexed puts a question to a view of the index that is open already. A name that it lacks is
// not called unknown while a register is left out.
func AskIndexed[T any](ctx context.Context, view *Indexed, question Question[T]) (Answer[T], error) {
	answer, err := Put(ctx, view.View, question)
	answer.Origin = view.Origin()
	if fault.KindOf(err) == fault.NotFound && len(view.LeftOut) > 0 {
		err = fault.Wiped.Errorf("%s may be what was meant, and needs a sync; in the others: %s", view.LeftOut[0].Source, err.Error())
	}
	return answer, err
}

func (p *place) register(ctx context.Context, snapshot *Snapshot) (*Indexed, error) {
	view, err := snapshot.Register(ctx, p.settings)
	if err == nil && p.index.Checkout != nil {
		view.Checkout = p.index.Checkout
		err = snapshot.useAliases(ctx, view.View, p.index.Checkout.AliasFiles(p.helper))
	}
	return view, err
}

// indexDeadline leaves the sources time to answer within five seconds.
const indexDeadline = 3500 * time.Millisecond

func fallingBack[T any](
	ctx context.Context, p *place, fromIndex func(context.Context, *Snapshot) (Answer[T], error), fromSources func() (Answer[T], error),
) (Answer[T], error) {
	if !p.Index {
		return fromSources()
	}
	answer, indexErr := askInTime(ctx, p.index, min(deadline.Or(indexDeadline), indexDeadline), fromIndex)
	if indexErr == nil || IsAnswer(indexErr) {
		return answer, indexErr
	}
	answer, err := fromSources()
	answer.Origin.Fallback = indexErr
	if err != nil && errors.Is(err, p.noCheckout) {
		err = fault.Unread.Errorf("the index cannot answer (%s: %s), and nor can the sources: %w", fault.KindOf(indexErr), indexErr.Error(), err)
	}
	return answer, err
}

func askInTime[T any](ctx context.Context, index Index, limit time.Duration, ask func(context.Context, *Snapshot) (Answer[T], error)) (Answer[T], error) {
	type result struct {
		answer Answer[T]
		err    error
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// On its own goroutine, since a hung mount ignores every deadline.
	done := make(chan result, 1)
	go func() {
		var r result
		r.err = index.Read(ctx, func(snapshot *Snapshot) (err error) {
			r.answer, err = ask(ctx, snapshot)
			return err
		})
		done <- r
	}()
	select {
	case r := <-done:
		return r.answer, r.err
	case <-time.After(limit + 200*time.Millisecond):
		return Answer[T]{}, fault.Unreachable.Errorf("%w; see `lanes-index status`", deadline.Passed(limit))
	}
}

func askSources[T any](ctx context.Context, p *place, question Question[T]) (Answer[T], error) {
	defer steps.Start("reading the sources")()
	objects, err := p.objects(ctx)
	if err != nil {
		return Answer[T]{}, err
	}
	defer objects.Close()
	moment, err := p.moment(ctx, objects)
	if err != nil {
		return Answer[T]{}, err
	}
	view, _, err := p.viewAt(objects, moment)
	if err != nil {
		return Answer[T]{}, err
	}
	answer, err := Put(ctx, view, question)
	answer.Origin = p.originAt(moment)
	doubts, doubtErr := p.doubts(ctx, view, moment)
	answer.Origin.Notes = doubts
	return answer, cmp.Or(err, doubtErr)
}

func (p *place) objects(ctx context.Context) (*git.Objects, error) {
	if p.index.Checkout == nil {
		return nil, p.noCheckout
	}
	return p.index.Checkout.Repo().Objects(ctx)
}

func (p *place) viewAt(objects *git.Objects, at moment) (*View, *direct.Rows, error) {
	files := p.index.Checkout.AliasFiles(p.helper)
	own := ident.Alone(p.index.Checkout.Source, workspace.Aliases(files))
	tree, err := source.ReadTree(objects, at.commit)
	sources := direct.New(tree, own)
	view := &View{Settings: p.settings, Now: at.now, Rows: sources, Registers: ident.Registers{own}, Commit: at.commit.ID, AliasFiles: files}
	if p.At == "" {
		view.Checkout = p.index.Checkout
	}
	return view, sources, err
}

func (p *place) originAt(at moment) Origin {
	origin := Origin{Source: p.index.Checkout.Source, Commit: at.commit.ID}
	if p.At != "" {
		origin.AsOf = at.commit.Time
	}
	return origin
}
