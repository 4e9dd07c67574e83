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

// This file opens a view of the sources, which are the register's files in a checkout.

// nameAndSharing holds a register's name in the store, and whether the store has other registers.
type nameAndSharing struct {
	source      string
	amongOthers bool
}

// storedNameAndSharing returns the store's name for the checkout's register, and whether the store has other registers.
// It does not open the store. It takes the store to have other registers if the last opening of the index saw any, if
// this workstation's last sync did, or if the configuration is a team member's read-only one. One of these is enough,
// since the others may have seen a store that had just been emptied.
func (rs *resolvedSession) storedNameAndSharing() nameAndSharing {
	journal, seen := statedir.Dir(config.StateDir()).Journal(), record.Value(rs.lastMembership.Load())
	source := workspace.StoredName(cmp.Or(seen.source, rs.index.Checkout.Source), journal.Sources())
	cfg, err := rs.index.Config.Load()
	return nameAndSharing{source, seen.amongOthers || journal[source].AmongOthers || err == nil && cfg.CanOnlyRead()}
}

// askSources calls use with a view of the checkout's files, at the landed branch's tip or where --at says.
func askSources[T any](ctx context.Context, rs *resolvedSession, use AnswerFunc[T]) askResult[T] {
	defer steps.Start("reading the sources")()
	objects, err := rs.openObjects(ctx)
	if err != nil {
		return askResult[T]{err: err}
	}
	defer objects.Close()
	moment, err := rs.chooseCommitAndTime(ctx, objects)
	if err != nil {
		return askResult[T]{err: err}
	}
	view, _, err := rs.viewAt(ctx, objects, moment)
	if err != nil {
		return askResult[T]{err: err}
	}
	value, err := use(ctx, view)
	if fault.KindOf(err) == fault.NotFound && view.OthersUnread && !view.IsAboutMembersLane(err) {
		err = fault.Unread.Errorf("other registers were not read, and may have what was meant; in this one: %s", err.Error())
	}
	origin := rs.originAt(moment)
	warnings, warningsErr := rs.wrongCommitWarnings(ctx, view, moment)
	origin.Notes = warnings
	return askResult[T]{value, origin, cmp.Or(err, warningsErr)}
}

// openObjects starts a git process that reads the checkout's objects. The caller must close the result.
func (rs *resolvedSession) openObjects(ctx context.Context) (*git.Objects, error) {
	if rs.index.Checkout == nil {
		return nil, rs.errNoCheckout
	}
	return rs.index.Checkout.Repo().Objects(ctx)
}

// viewAt returns a view of the checkout's register at a moment, and the loader behind that view.
func (rs *resolvedSession) viewAt(ctx context.Context, objects *git.Objects, at commitAndTime) (*reads.View, *direct.Rows, error) {
	files := rs.index.Checkout.AliasFiles(rs.helper)
	viewed := ident.Alone(rs.index.Checkout.Source, workspace.Aliases(files))
	viewed.Local = workspace.ToolkitRegister(ctx, rs.index.Checkout) == viewed.Source
	if viewed.Guarded = !viewed.Local; viewed.Guarded {
		viewed.Origin = rs.index.Checkout.Origin(ctx)
	}
	// The sources stand in for the index here, so the incidents must get the ids that they have in the index.
	if rs.Index && !rs.OwnLines {
		stored := rs.storedNameAndSharing()
		viewed.Source, viewed.StandsInForMemberView = stored.source, stored.amongOthers
	}
	tree, err := source.ReadTree(objects, at.commit)
	viewed.Mirror = err == nil && tree.HasMirrorMark
	sources := direct.New(tree, viewed)
	view := &reads.View{Settings: rs.settings, Now: at.now, Rows: sources, Registers: ident.Registers{viewed}, Commit: at.commit.ID, AliasFiles: files, OthersUnread: viewed.StandsInForMemberView}
	if rs.At == "" {
		view.Checkout = rs.index.Checkout
	}
	return view, sources, err
}

func (rs *resolvedSession) originAt(at commitAndTime) Origin {
	origin := Origin{Source: rs.index.Checkout.Source, Commit: at.commit.ID}
	if rs.At != "" {
		origin.AsOf = at.commit.Time
	}
	return origin
}
