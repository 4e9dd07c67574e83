package open

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/register"
	"lanes-index/internal/source/delta"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

// Indexed is a view of the index, and where its rows came from.
type Indexed struct {
	*reads.View
	origin func() Origin
}

// Origin says which commits the view shows, and how far behind those are.
func (ix *Indexed) Origin() Origin { return ix.origin() }

// Named opens what the index names: one register, or all.
func (s *Snapshot) Named(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	if s.index.All {
		return s.Team(ctx, settings)
	}
	return s.Register(ctx, settings)
}

// Register opens the register that is meant, through the aliases with which it was indexed.
func (s *Snapshot) Register(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	provenance, note, err := s.chooseRegister()
	if err != nil {
		return nil, err
	}
	view, err := s.Alone(ctx, provenance, settings)
	if err != nil {
		return nil, err
	}
	if view.AmongOthers {
		view.Widen = s.widening(ctx, provenance.Source, settings)
	}
	origin := s.originOf(ctx, provenance)
	return &Indexed{view, func() Origin {
		told := origin()
		if note != "" {
			told.Notes = []string{note}
		}
		return told
	}}, nil
}

// Alone opens any register whose provenance is current, with no notes on the others.
func (s *Snapshot) Alone(ctx context.Context, provenance store.Provenance, settings reads.Settings) (*reads.View, error) {
	own, err := s.registerOf(ctx, provenance)
	amongOthers := len(s.registers()) > 1
	own.Foreign = amongOthers && s.index.Served || !workspace.ToolkitWritesTo(own.Source, s.checkoutOf(provenance))
	return &reads.View{
		Settings: settings, Now: time.Now(), Rows: s.Records(own.Source), Registers: ident.Registers{own}, Commit: provenance.Commit, AmongOthers: amongOthers,
	}, err
}

func (s *Snapshot) registerOf(ctx context.Context, provenance store.Provenance) (*ident.Register, error) {
	aliases, err := s.Records(provenance.Source).Repos(ctx)
	own := ident.Alone(provenance.Source, aliases)
	own.Mirror, own.Origin = provenance.Mirror, provenance.Origin
	return own, err
}

// checkoutOf is nil unless the workspace is one of that source.
func (s *Snapshot) checkoutOf(provenance store.Provenance) *workspace.Workspace {
	if s.index.Checkout == nil || provenance.Source != s.SourceName() {
		return nil
	}
	return s.index.Checkout
}

// originOf has git count while the store is read.
func (s *Snapshot) originOf(ctx context.Context, provenance store.Provenance) func() Origin {
	lag := sync.OnceValue(func() *int { return s.Lag(ctx, provenance) })
	go lag()
	return func() Origin {
		return Origin{Engine: s.Engine, Source: provenance.Source, Commit: provenance.Commit, IndexedUTC: provenance.IndexedUTC, Lag: lag()}
	}
}

// Lag counts the landed commits that a source lacks. It is nil without a checkout of it that can tell.
func (s *Snapshot) Lag(ctx context.Context, provenance store.Provenance) *int {
	checkout := s.checkoutOf(provenance)
	if checkout == nil {
		return nil
	}
	return checkout.Repo().Lag(ctx, checkout.Branch, provenance.Commit)
}

// LeftOut lists the store's registers that cannot answer.
func (s *Snapshot) LeftOut() (left []reads.LeftOut) {
	for _, provenance := range s.registers() {
		if err := provenance.CheckCurrent(); err != nil {
			left = append(left, reads.LeftOut{Source: provenance.Source, Cause: err.Error()})
		}
	}
	return left
}

func (s *Snapshot) current() []store.Provenance {
	return lists.Where(s.registers(), func(p store.Provenance) bool { return p.CheckCurrent() == nil })
}

// ShortNames has each register's, by source.
func (s *Snapshot) ShortNames() map[string]string { return team.ShortNames(s.registerNames()) }

func (s *Snapshot) registerNames() []string {
	return lists.Map(s.registers(), func(p store.Provenance) string { return p.Source })
}

// Team opens every register that can answer, as one view.
func (s *Snapshot) Team(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	origins := lists.Map(s.current(), func(p store.Provenance) func() Origin { return s.originOf(ctx, p) })
	registers, err := s.introduced(ctx)
	if err != nil {
		return nil, err
	}
	view := s.join(registers, settings)
	return &Indexed{view, func() Origin {
		each := lists.Map(origins, func(origin func() Origin) Origin { return origin() })
		return Origin{Engine: s.Engine, Source: AllSources, Registers: each, LeftOut: view.LeftOut}
	}}, nil
}

// introduced has the registers that can answer, with each other's aliases. It fails if there is none.
func (s *Snapshot) introduced(ctx context.Context) (ident.Registers, error) {
	all, current := s.registers(), s.current()
	switch {
	case len(all) == 0:
		return nil, errNoRegister
	case len(current) == 0:
		return nil, all[0].CheckCurrent()
	}
	registers, err := team.Each(ctx, s.Together, current, func(p store.Provenance) (*ident.Register, error) { return s.registerOf(ctx, p) })
	if err == nil {
		team.Introduce(registers, s.registerNames())
	}
	return registers, err
}

func (s *Snapshot) join(registers ident.Registers, settings reads.Settings) *reads.View {
	members := lists.Map(registers, func(r *ident.Register) team.Member { return team.Member{Register: r, Rows: s.Records(r.Source)} })
	return &reads.View{
		Settings: settings, Now: time.Now(), Rows: team.Join(members, s.Together), Registers: registers,
		LeftOut: s.LeftOut(), AmongOthers: len(registers) < len(s.registers()),
	}
}

// widening opens the other registers once, however many questions of a page want them.
func (s *Snapshot) widening(ctx context.Context, own string, settings reads.Settings) func() (reads.Wider, error) {
	return sync.OnceValues(func() (reads.Wider, error) {
		registers, err := s.introduced(ctx)
		if err != nil {
			return reads.Wider{}, err
		}
		others := lists.Where(registers, func(r *ident.Register) bool { return r.Source != own })
		return reads.Wider{All: s.join(registers, settings), Others: s.join(others, settings)}, nil
	})
}

// useAliases has one register's view see repositories as a checkout does. It fails if the stored
// answers were derived otherwise, since they would then not equal those of the sources.
func (s *Snapshot) useAliases(ctx context.Context, view *reads.View, files []workspace.AliasFile) error {
	own := view.Registers[0]
	source, stored, here := own.Source, own.Own, workspace.Aliases(files)
	own.Own, own.Shared, view.AliasFiles = here, here, files
	if maps.Equal(stored, here) {
		return nil
	}
	state, err := s.Records(source).ResumeState(ctx)
	if err != nil {
		return err
	}
	alias, readable := delta.AliasInUse(state, here)
	switch {
	case !readable:
		return fault.Wiped.Errorf("the index does not say which repository aliases it used; run `lanes-index reconcile`")
	case alias != "":
		return fault.Wiped.Errorf("the repository alias %s is %s here, and was %s when the index was written; land or undo any edit of %s, then run `lanes-index sync`",
			alias, cmp.Or(here[alias], "not defined"), cmp.Or(stored[alias], "not defined"), register.ReposPath)
	}
	return nil
}
