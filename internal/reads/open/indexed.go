package open

import (
	"context"
	"maps"
	"slices"
	"time"

	"lanes-index/internal/helper"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

// Indexed is a view of the index, and where its rows came from.
type Indexed struct {
	*reads.View
	Origin Origin
}

// OpenView opens what the reader is to see: the team's view, or else a member's. That of a store's only register is the register alone.
func (s *Snapshot) OpenView(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	switch {
	case s.WantsTeamView():
		return s.Team(ctx, settings)
	case s.Size() > 1:
		return s.member(ctx, settings)
	}
	return s.OwnLines(ctx, settings)
}

// OwnLines is Named for a read that shows a member nothing of the other registers, and so reads none of their rows.
func (s *Snapshot) OwnLines(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	if s.WantsTeamView() {
		return s.Team(ctx, settings)
	}
	provenance, origin, err := s.answeringMember()
	if err != nil {
		return nil, err
	}
	view, err := s.OpenAlone(ctx, provenance, settings)
	view.LeftOut = lists.Where(s.LeftOut(), func(left reads.LeftOut) bool { return left.Source == provenance.Source })
	origin.LeftOut = view.LeftOut
	// A dashboard has no sources to fall back on, so it keeps to the stored aliases.
	if err == nil && s.index.Checkout != nil && !s.index.Served {
		err = s.useAliases(ctx, view, s.index.Checkout.AliasFiles(helper.Find()))
	}
	return &Indexed{view, origin}, err
}

// answeringMember fails unless the register that is meant can answer.
func (s *Snapshot) answeringMember() (store.Provenance, Origin, error) {
	provenance, err := s.MemberProvenance()
	if err != nil {
		return provenance, Origin{}, err
	}
	origin := s.originOf(provenance)
	if s.Successors[provenance.Source] != "" {
		origin.Notes = []string{provenance.Source + " is " + s.Supersession(provenance.Source)}
	}
	origin.Notes = append(origin.Notes, s.doubtOwn(provenance)...)
	return provenance, origin, s.Check(provenance)
}

// doubtOwn tells a workspace that is not level with the index that its host will not make it so, since its own register is never out of touch.
func (s *Snapshot) doubtOwn(p store.Provenance) []string {
	if check, lag := s.Checks.Of(p.Source), s.Lag(p); s.checkoutOf(p) != nil && check.Overdue && (lag == nil || *lag > 0) {
		return []string{"the index may lack this workspace's own lines, since " + WhyOutOfTouch(check) + "; a read without --index has those of the checkout"}
	}
	return nil
}

// member opens the team's view for one of its registers.
func (s *Snapshot) member(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	provenance, origin, err := s.answeringMember()
	if err != nil {
		return nil, err
	}
	whole, err := s.Team(ctx, settings)
	if err != nil {
		return nil, err
	}
	view := whole.View
	view.Member, view.Commit = view.Registers.Of(provenance.Source), provenance.Commit
	team.SeenBy(view.Member, view.Registers)
	for _, r := range view.Registers {
		r.Guarded = !r.Local
	}
	origin.LeftOut, origin.IsMembers = view.LeftOut, true
	return &Indexed{view, origin}, nil
}

// markLocal finds the register to which the reader's toolkit writes. It is nil if there is none, or if the readers are on other machines.
func (s *Snapshot) markLocal(ctx context.Context, registers ident.Registers) *ident.Register {
	if s.index.Served && s.Size() > 1 {
		return nil
	}
	source := workspace.ToolkitRegister(ctx, s.index.Checkout)
	for _, r := range registers {
		if r.Local = source != "" && r.Source == s.standingFor(workspace.StoredName(source, s.Names())); r.Local {
			return r
		}
	}
	return nil
}

// OpenAlone opens any register that can answer, by itself.
func (s *Snapshot) OpenAlone(ctx context.Context, provenance store.Provenance, settings reads.Settings) (*reads.View, error) {
	own, err := s.registerOf(ctx, provenance)
	registers := ident.Registers{own}
	own.Guarded = s.markLocal(ctx, registers) == nil
	return &reads.View{
		Settings: settings, Now: time.Now(), Rows: s.Records(own.Source), Registers: registers, Commit: provenance.Commit, AmongOthers: len(s.Registers()) > 1,
	}, err
}

// Only has the lines of one of a view's registers, under the names that they have in that view.
func (s *Snapshot) Only(view *reads.View, only *ident.Register) *reads.View {
	narrowed := s.join(ident.Registers{only}, view.Settings)
	narrowed.LeftOut = lists.Where(view.LeftOut, func(left reads.LeftOut) bool { return left.Source == only.Source })
	return narrowed
}

func (s *Snapshot) registerOf(ctx context.Context, provenance store.Provenance) (*ident.Register, error) {
	aliases, err := s.Records(provenance.Source).Repos(ctx)
	own := ident.Alone(provenance.Source, aliases)
	own.Mirror, own.Origin = provenance.Mirror, provenance.Origin
	return own, err
}

func (s *Snapshot) originOf(p store.Provenance) Origin {
	return Origin{Engine: s.Engine, Source: p.Source, Commit: p.Commit, IndexedUTC: p.IndexedUTC, Lag: s.Lag(p), Check: s.Checks.Of(p.Source)}
}

// ShortNames has each register's, by source.
func (s *Snapshot) ShortNames() map[string]string {
	if s.shortNames == nil {
		s.shortNames = team.ShortNames(s.registerNames())
	}
	return s.shortNames
}

func (s *Snapshot) registerNames() []string {
	return lists.Map(s.Registers(), func(p store.Provenance) string { return p.Source })
}

// Team opens every register that can answer, as one view.
func (s *Snapshot) Team(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	registers, err := s.answeringRegisters(ctx)
	if err != nil {
		return nil, err
	}
	var home *ident.Register
	var here register.Repos
	var differing []reads.DifferingAlias
	if at := slices.IndexFunc(registers, func(r *ident.Register) bool { return r.Source == s.standingFor(s.meant) }); at >= 0 && s.index.Checkout != nil {
		// The workspace's register is seen through its toolkit's aliases, as far as its stored rows allow.
		home, here = registers[at], workspace.Aliases(s.index.Checkout.AliasFiles(helper.Find()))
		if differing, err = s.differingAliases(ctx, home, here); err != nil {
			return nil, err
		} else if len(differing) == 0 {
			home.Own = here
		}
	}
	team.ShareNamesAndAliases(registers, s.ShortNames(), here)
	s.markLocal(ctx, registers)
	view := s.join(registers, settings)
	view.Home, view.Differing = home, differing
	origin := Origin{Engine: s.Engine, Source: AllSources, Registers: lists.Map(s.answering(), s.originOf), LeftOut: view.LeftOut}
	for _, source := range slices.Sorted(maps.Keys(s.Successors)) {
		origin.Notes = append(origin.Notes, source+" is left out: it is "+s.Supersession(source))
	}
	if own, absent := s.Find(s.meant); absent == nil {
		origin.Notes = append(origin.Notes, s.doubtOwn(own)...)
	} else if s.index.Checkout != nil {
		origin.Notes = append(origin.Notes, "this workspace's register, "+s.meant+", is not in the index, so this answer lacks its lines")
	}
	return &Indexed{view, origin}, nil
}

// answeringRegisters fails if there is none.
func (s *Snapshot) answeringRegisters(ctx context.Context) (ident.Registers, error) {
	all, current := s.Registers(), s.answering()
	switch {
	case len(all) == 0:
		return nil, s.errNoRegister()
	case len(current) == 0:
		return nil, s.Check(all[0])
	}
	return team.Each(ctx, s.Together, current, func(p store.Provenance) (*ident.Register, error) { return s.registerOf(ctx, p) })
}

func (s *Snapshot) join(registers ident.Registers, settings reads.Settings) *reads.View {
	members := lists.Map(registers, func(r *ident.Register) team.Member { return team.Member{Register: r, Rows: s.Records(r.Source)} })
	return &reads.View{
		Settings: settings, Now: time.Now(), Rows: team.Join(members, s.Together), Registers: registers,
		LeftOut: s.LeftOut(), AmongOthers: len(registers) < len(s.Registers()),
	}
}
