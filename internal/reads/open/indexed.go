package open

import (
	"cmp"
	"context"
	"maps"
	"slices"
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
	Origin Origin
}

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
	origin := s.originOf(provenance)
	if note != "" {
		origin.Notes = []string{note}
	}
	return &Indexed{view, origin}, nil
}

// Alone opens any register that can answer, with no notes on the others.
func (s *Snapshot) Alone(ctx context.Context, provenance store.Provenance, settings reads.Settings) (*reads.View, error) {
	own, err := s.registerOf(ctx, provenance)
	amongOthers := len(s.Registers()) > 1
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

func (s *Snapshot) originOf(p store.Provenance) Origin {
	return Origin{Engine: s.Engine, Source: p.Source, Commit: p.Commit, IndexedUTC: p.IndexedUTC, Lag: s.Lag(p)}
}

// ShortNames has each register's, by source.
func (s *Snapshot) ShortNames() map[string]string { return team.ShortNames(s.registerNames()) }

func (s *Snapshot) registerNames() []string {
	return lists.Map(s.Registers(), func(p store.Provenance) string { return p.Source })
}

// Team opens every register that can answer, as one view.
func (s *Snapshot) Team(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	registers, err := s.introduced(ctx)
	if err != nil {
		return nil, err
	}
	view := s.join(registers, settings)
	origin := Origin{Engine: s.Engine, Source: AllSources, Registers: lists.Map(s.answering(), s.originOf), LeftOut: view.LeftOut}
	for _, source := range slices.Sorted(maps.Keys(s.Successors)) {
		origin.Notes = append(origin.Notes, source+" is left out: it is "+s.Supersession(source))
	}
	return &Indexed{view, origin}, nil
}

// introduced has the registers that can answer, with each other's aliases. It fails if there is none.
func (s *Snapshot) introduced(ctx context.Context) (ident.Registers, error) {
	all, current := s.Registers(), s.answering()
	switch {
	case len(all) == 0:
		return nil, errNoRegister
	case len(current) == 0:
		return nil, s.Check(all[0])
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
		LeftOut: s.LeftOut(), AmongOthers: len(registers) < len(s.Registers()),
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
