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

// Indexed is a view of the index, together with the Origin that says where its rows came from.
type Indexed struct {
	*reads.View
	Origin Origin
}

// OpenView opens the team's view if the reader wants it, and otherwise the chosen member's view. If the store has only
// one register, the member's view is that register alone.
func (s *Snapshot) OpenView(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	switch {
	case s.WantsTeamView():
		return s.OpenTeamView(ctx, settings)
	case s.RegisterCount() > 1:
		return s.openMemberView(ctx, settings)
	}
	return s.OpenOwnLinesView(ctx, settings)
}

// OpenOwnLinesView is like OpenView, but for a read that needs only the chosen register's own lines, such as timeline.
// It opens that register alone, so the other registers' rows are never loaded. A reader who wants the team's view still
// gets it.
func (s *Snapshot) OpenOwnLinesView(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	if s.WantsTeamView() {
		return s.OpenTeamView(ctx, settings)
	}
	provenance, origin, err := s.usableChosenRegister()
	if err != nil {
		return nil, err
	}
	view, err := s.OpenAlone(ctx, provenance, settings)
	view.LeftOut = lists.Where(s.LeftOut(), func(left reads.LeftOut) bool { return left.Source == provenance.Source })
	origin.LeftOut = view.LeftOut
	// A dashboard cannot fall back on the sources if the aliases differ, so it keeps to the stored aliases.
	if err == nil && s.index.Checkout != nil && !s.index.Served {
		err = s.useCheckoutAliases(ctx, view, s.index.Checkout.AliasFiles(helper.Find()))
	}
	return &Indexed{view, origin}, err
}

// usableChosenRegister returns the provenance and origin of the chosen register. It fails if the index lacks that
// register, or if its rows cannot be used.
func (s *Snapshot) usableChosenRegister() (store.Provenance, Origin, error) {
	provenance, err := s.MemberProvenance()
	if err != nil {
		return provenance, Origin{}, err
	}
	origin := s.originOf(provenance)
	if s.Successors[provenance.Source] != "" {
		origin.Notes = []string{provenance.Source + " is " + s.SupersededAdvice(provenance.Source)}
	}
	origin.Notes = append(origin.Notes, s.workspaceLagNotes(provenance)...)
	return provenance, origin, s.Check(provenance)
}

// workspaceLagNotes returns a warning if the index may be behind the workspace and the host's check of that register is
// overdue. The workspace's register is never reported as out of touch, so nothing else would warn the reader.
func (s *Snapshot) workspaceLagNotes(p store.Provenance) []string {
	if check, lag := s.Checks.Of(p.Source), s.Lag(p); s.checkoutOf(p) != nil && check.Overdue && (lag == nil || *lag > 0) {
		return []string{"the index may lack this workspace's own lines, since " + WhyOutOfTouch(check) + "; a read without --index has those of the checkout"}
	}
	return nil
}

// openMemberView opens the chosen register's member's view. That view reads every usable register, but shows only what
// concerns the chosen one.
func (s *Snapshot) openMemberView(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	provenance, origin, err := s.usableChosenRegister()
	if err != nil {
		return nil, err
	}
	teamView, err := s.OpenTeamView(ctx, settings)
	if err != nil {
		return nil, err
	}
	view := teamView.View
	view.Member, view.Commit = view.Registers.Of(provenance.Source), provenance.Commit
	team.SetViewingMember(view.Member, view.Registers)
	for _, r := range view.Registers {
		r.Guarded = !r.Local
	}
	origin.LeftOut, origin.IsMemberView = view.LeftOut, true
	return &Indexed{view, origin}, nil
}

// markLocalRegister sets Local on the register to which the reader's toolkit writes, and returns that register. It
// returns nil if there is none, or if a store of several registers is served to readers on other machines.
func (s *Snapshot) markLocalRegister(ctx context.Context, registers ident.Registers) *ident.Register {
	if s.index.Served && s.RegisterCount() > 1 {
		return nil
	}
	source := workspace.ToolkitRegister(ctx, s.index.Checkout)
	for _, r := range registers {
		if r.Local = source != "" && r.Source == s.listedName(workspace.StoredName(source, s.Names())); r.Local {
			return r
		}
	}
	return nil
}

// OpenAlone opens a view of one register by itself. The register need not be the one that --source or the checkout
// chose. The caller must already have checked that its rows are usable.
func (s *Snapshot) OpenAlone(ctx context.Context, provenance store.Provenance, settings reads.Settings) (*reads.View, error) {
	alone, err := s.loadRegister(ctx, provenance)
	registers := ident.Registers{alone}
	alone.Guarded = s.markLocalRegister(ctx, registers) == nil
	return &reads.View{
		Settings: settings, Now: time.Now(), Rows: s.Records(alone.Source), Registers: registers, Commit: provenance.Commit, StoreHasOtherRegisters: len(s.Registers()) > 1,
	}, err
}

// Only returns a view of just one of a view's registers. Its lanes and repositories keep the names that they have in
// the wider view.
func (s *Snapshot) Only(view *reads.View, only *ident.Register) *reads.View {
	narrowed := s.joinedView(ident.Registers{only}, view.Settings)
	narrowed.LeftOut = lists.Where(view.LeftOut, func(left reads.LeftOut) bool { return left.Source == only.Source })
	return narrowed
}

// loadRegister returns the register that a provenance describes, with its stored repository aliases.
func (s *Snapshot) loadRegister(ctx context.Context, provenance store.Provenance) (*ident.Register, error) {
	aliases, err := s.Records(provenance.Source).Repos(ctx)
	loaded := ident.Alone(provenance.Source, aliases)
	loaded.Mirror, loaded.Origin = provenance.Mirror, provenance.Origin
	return loaded, err
}

func (s *Snapshot) originOf(p store.Provenance) Origin {
	return Origin{Engine: s.Engine, Source: p.Source, Commit: p.Commit, IndexedUTC: p.IndexedUTC, Lag: s.Lag(p), Check: s.Checks.Of(p.Source)}
}

// ShortNames returns a map from each register's source to its short name.
func (s *Snapshot) ShortNames() map[string]string {
	if s.shortNames == nil {
		s.shortNames = team.ShortNames(s.registerNames())
	}
	return s.shortNames
}

func (s *Snapshot) registerNames() []string {
	return lists.Map(s.Registers(), func(p store.Provenance) string { return p.Source })
}

// OpenTeamView opens the team's view, which covers every register whose rows are usable.
func (s *Snapshot) OpenTeamView(ctx context.Context, settings reads.Settings) (*Indexed, error) {
	registers, err := s.loadUsableRegisters(ctx)
	if err != nil {
		return nil, err
	}
	var home *ident.Register
	var checkoutAliases register.Repos
	var differing []reads.DifferingAlias
	if at := slices.IndexFunc(registers, func(r *ident.Register) bool { return r.Source == s.listedName(s.chosenSource) }); at >= 0 && s.index.Checkout != nil {
		// The workspace's register takes the checkout's aliases, provided that they would not change its stored rows.
		home, checkoutAliases = registers[at], workspace.Aliases(s.index.Checkout.AliasFiles(helper.Find()))
		if differing, err = s.differingAliases(ctx, home, checkoutAliases); err != nil {
			return nil, err
		} else if len(differing) == 0 {
			home.OwnAliases = checkoutAliases
		}
	}
	team.ShareNamesAndAliases(registers, s.ShortNames(), checkoutAliases)
	s.markLocalRegister(ctx, registers)
	view := s.joinedView(registers, settings)
	view.Home, view.Differing = home, differing
	origin := Origin{Engine: s.Engine, Source: AllSources, Registers: lists.Map(s.usableProvenances(), s.originOf), LeftOut: view.LeftOut}
	for _, source := range slices.Sorted(maps.Keys(s.Successors)) {
		origin.Notes = append(origin.Notes, source+" is left out: it is "+s.SupersededAdvice(source))
	}
	if chosen, findErr := s.Find(s.chosenSource); findErr == nil {
		origin.Notes = append(origin.Notes, s.workspaceLagNotes(chosen)...)
	} else if s.index.Checkout != nil {
		origin.Notes = append(origin.Notes, "this workspace's register, "+s.chosenSource+", is not in the index, so this answer lacks its lines")
	}
	return &Indexed{view, origin}, nil
}

// loadUsableRegisters loads the registers whose rows are usable. It fails if there is no such register.
func (s *Snapshot) loadUsableRegisters(ctx context.Context) (ident.Registers, error) {
	all, answering := s.Registers(), s.usableProvenances()
	switch {
	case len(all) == 0:
		return nil, s.errNoRegister()
	case len(answering) == 0:
		return nil, s.Check(all[0])
	}
	return team.Each(ctx, s.Together, answering, func(p store.Provenance) (*ident.Register, error) { return s.loadRegister(ctx, p) })
}

// joinedView returns one view over the stored rows of all the given registers.
func (s *Snapshot) joinedView(registers ident.Registers, settings reads.Settings) *reads.View {
	members := lists.Map(registers, func(r *ident.Register) team.Member { return team.Member{Register: r, Rows: s.Records(r.Source)} })
	return &reads.View{
		Settings: settings, Now: time.Now(), Rows: team.Join(members, s.Together), Registers: registers,
		LeftOut: s.LeftOut(), StoreHasOtherRegisters: len(registers) < len(s.Registers()),
	}
}
