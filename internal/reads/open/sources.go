package open

import (
	"cmp"
	"context"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/ident"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/source/direct"
	"lanes-index/internal/statedir"
	"lanes-index/internal/steps"
	"lanes-index/internal/workspace"
)

// This file opens the view of a checkout's own files.

// standing is a register's name in the store, and whether the store has others.
type standing struct {
	source      string
	amongOthers bool
}

// standingInStore is what is known of the checkout's register there: from this workstation's last sync, and from the index if that could be opened.
// A configuration that can only read is that of a team's store. A store that has been emptied does not show that the others have gone.
func (p *place) standingInStore() standing {
	journal, seen := statedir.Dir(config.StateDir()).Journal(), record.Value(p.seen.Load())
	source := workspace.StoredName(cmp.Or(seen.source, p.index.Checkout.Source), journal.Sources())
	cfg, err := p.index.Config.Load()
	return standing{source, seen.amongOthers || journal[source].AmongOthers || err == nil && cfg.CanOnlyRead()}
}
func askSources[T any](ctx context.Context, p *place, use Use[T]) result[T] {
	defer steps.Start("reading the sources")()
	objects, err := p.objects(ctx)
	if err != nil {
		return result[T]{err: err}
	}
	defer objects.Close()
	moment, err := p.moment(ctx, objects)
	if err != nil {
		return result[T]{err: err}
	}
	view, _, err := p.viewAt(ctx, objects, moment)
	if err != nil {
		return result[T]{err: err}
	}
	value, err := use(ctx, view)
	if fault.KindOf(err) == fault.NotFound && view.OthersUnread && !view.IsOwnLane(err) {
		err = fault.Unread.Errorf("other registers were not read, and may have what was meant; in this one: %s", err.Error())
	}
	origin := p.originAt(moment)
	doubts, doubtErr := p.doubts(ctx, view, moment)
	origin.Notes = doubts
	return result[T]{value, origin, cmp.Or(err, doubtErr)}
}

func (p *place) objects(ctx context.Context) (*git.Objects, error) {
	if p.index.Checkout == nil {
		return nil, p.noCheckout
	}
	return p.index.Checkout.Repo().Objects(ctx)
}

func (p *place) viewAt(ctx context.Context, objects *git.Objects, at moment) (*reads.View, *direct.Rows, error) {
	files := p.index.Checkout.AliasFiles(p.helper)
	own := ident.Alone(p.index.Checkout.Source, workspace.Aliases(files))
	own.Local = workspace.ToolkitRegister(ctx, p.index.Checkout) == own.Source
	if own.Guarded = !own.Local; own.Guarded {
		own.Origin = p.index.Checkout.Origin(ctx)
	}
	if p.Index && !p.OwnLines { // The sources stand in for the index, so the incidents must have the ids that they have there.
		stored := p.standingInStore()
		own.Source, own.AmongUnread = stored.source, stored.amongOthers
	}
	tree, err := source.ReadTree(objects, at.commit)
	own.Mirror = err == nil && tree.HasMirrorMark
	sources := direct.New(tree, own)
	view := &reads.View{Settings: p.settings, Now: at.now, Rows: sources, Registers: ident.Registers{own}, Commit: at.commit.ID, AliasFiles: files, OthersUnread: own.AmongUnread}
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
