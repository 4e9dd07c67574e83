package reads

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/store"
)

// AllSources is the value of --source that means every register in the store.
const AllSources = "all"

// Team is every register of one snapshot that can answer.
type Team struct {
	// Now is the same for all of them.
	Now time.Time

	snapshot *Snapshot
	members  []*Indexed
	leftOut  []LeftOut
}

// membership is what a view knows of the other registers while they are asked together.
type membership struct {
	// short names the register, as in short/lane.
	short string
	// shared has the view's own aliases, and those on which the other registers agree.
	shared register.Repos
	// Another register's alias can make one repository of several names that this one's lines keep apart.
	// The question is then asked once for each: variant says which, and variants how many there are.
	variant, variants int
}

// Team opens every register. With labels, an answer's lanes have their register's short name before them.
func (s *Snapshot) Team(ctx context.Context, settings Settings, labels bool) (*Team, error) {
	t, registers := &Team{Now: time.Now(), snapshot: s}, s.registers()
	if len(registers) == 0 {
		return nil, errNoRegister
	}
	var current []store.Provenance
	for _, provenance := range registers {
		if err := provenance.CheckCurrent(); err != nil {
			t.leftOut = append(t.leftOut, LeftOut{provenance.Source, err.Error()})
		} else {
			current = append(current, provenance)
		}
	}
	if len(current) == 0 {
		return nil, registers[0].CheckCurrent()
	}
	t.members = make([]*Indexed, len(current))
	err := t.snapshot.Together(ctx, len(current), func(i int) (err error) {
		t.members[i], err = s.Open(ctx, current[i], settings)
		return err
	})
	if err != nil {
		return nil, err
	}
	agreed, names := t.agreedAliases(), s.ShortNames()
	for _, member := range t.members {
		member.Now, member.short, member.shared = t.Now, names[member.source], maps.Clone(agreed)
		maps.Copy(member.shared, member.repos)
		if labels {
			member.label = member.short + "/"
		}
	}
	return t, nil
}

// agreedAliases leaves out those that two registers define differently.
func (t *Team) agreedAliases() register.Repos {
	agreed, disputed := register.Repos{}, map[string]bool{}
	for _, member := range t.members {
		for alias, repo := range member.repos {
			disputed[alias] = disputed[alias] || agreed[alias] != "" && !rules.SameName(agreed[alias], repo)
			agreed[alias] = cmp.Or(agreed[alias], repo)
		}
	}
	maps.DeleteFunc(agreed, func(alias, _ string) bool { return disputed[alias] })
	return agreed
}

// ShortNames gives each register the shortest end of its name that no other's shares: dana-wip, or else acme/dana-wip.
func (s *Snapshot) ShortNames() map[string]string {
	ending := func(p store.Provenance, parts int) string {
		all := strings.Split(strings.TrimPrefix(p.Source, record.RegisterSource), "/")
		return strings.Join(all[max(len(all)-parts, 0):], "/")
	}
	names, registers := map[string]string{}, s.registers()
	for _, own := range registers {
		for parts := 1; parts <= strings.Count(own.Source, "/")+1; parts++ {
			names[own.Source] = ending(own, parts)
			alike := lists.Where(registers, func(other store.Provenance) bool { return rules.SameName(ending(other, parts), names[own.Source]) })
			if len(alike) == 1 {
				break
			}
		}
	}
	return names
}

// Origin lists the registers, and when each was indexed.
func (t *Team) Origin() Origin {
	origin := Origin{Engine: t.snapshot.Engine, Source: AllSources, LeftOut: t.leftOut}
	for _, member := range t.members {
		origin.Registers = append(origin.Registers, member.Origin())
	}
	return origin
}

// bare takes the view's own short name off a typed lane. One with another register's stays unknown here.
func (v *View) bare(typed string) string {
	if prefix := v.short + "/"; v.short != "" && len(typed) > len(prefix) && rules.SameName(typed[:len(prefix)], prefix) {
		return typed[len(prefix):]
	}
	return typed
}

// spellings lists a repository, and the other names for it that this register's own aliases do not lead there.
func (v *View) spellings(repo string) []string {
	names, seen := []string{repo}, map[string]bool{v.repos.Root(repo): true}
	root := v.shared.Root(repo)
	for _, name := range append(slices.Sorted(maps.Keys(v.shared)), root) {
		if v.shared.Root(name) == root && !seen[v.repos.Root(name)] {
			seen[v.repos.Root(name)], names = true, append(names, name)
		}
	}
	return names
}

// spelling is the name under which this asking looks for a typed repository.
func (v *View) spelling(typed string) string {
	if typed == "" || len(v.shared) == 0 {
		return typed
	}
	names := v.spellings(typed)
	v.variants = max(v.variants, len(names))
	return names[min(v.variant, len(names)-1)]
}

// part is what one register answered.
type part[T any] struct {
	Answer[T]
	view *View
}

// merge sets the items of an answer for all registers, whose notes are gathered already. There is at least one part.
type merge[T any] func(ctx context.Context, t *Team, parts []part[T], merged *Answer[T]) error

// AskTeam puts a question to each register, and merges the answers. A name need be known in only one.
func AskTeam[T any](ctx context.Context, t *Team, question Question[T]) (Answer[T], error) {
	merged := Answer[T]{Origin: t.Origin(), Now: t.Now}
	var views, further []*View
	for _, member := range t.members {
		member.variants = 1
		views = append(views, member.View)
	}
	parts, unknown, err := askEach(ctx, t, views, question)
	if err != nil {
		return merged, err
	}
	for _, view := range views {
		for variant := 1; variant < view.variants; variant++ {
			other := *view
			other.variant, further = variant, append(further, &other)
		}
	}
	more, _, err := askEach(ctx, t, further, question)
	parts = append(parts, more...)
	switch {
	case err != nil:
		return merged, err
	case len(parts) == 0 && len(t.leftOut) > 0:
		return merged, fault.Wiped.Errorf("%s may be what was meant, and needs a sync; in the others: %s", t.leftOut[0].Source, unknown.Error())
	case len(parts) == 0:
		return merged, unknown
	}
	merged.Nothing, merged.Notes = parts[0].Nothing, notesOf(parts)
	for _, p := range parts {
		merged.Warnings = append(merged.Warnings, p.Warnings...)
	}
	err = parts[0].merge(ctx, t, parts, &merged)
	merged.Incomplete = merged.Incomplete || len(t.leftOut) > 0 && len(merged.Items) == 0
	return merged, err
}

// askEach passes over the views that do not know a name, and returns the most helpful of their errors.
func askEach[T any](ctx context.Context, t *Team, views []*View, question Question[T]) (parts []part[T], notFound, err error) {
	answers, errs := make([]Answer[T], len(views)), make([]error, len(views))
	err = t.snapshot.Together(ctx, len(views), func(i int) error {
		answers[i], errs[i] = question(ctx, views[i])
		if fault.KindOf(errs[i]) == fault.NotFound {
			return nil
		}
		return errs[i]
	})
	for i, view := range views {
		name, isUnknown := errors.AsType[*Unknown](errs[i])
		switch {
		case errs[i] == nil:
			parts = append(parts, part[T]{answers[i], view})
		case notFound == nil || isUnknown && name.Nearest != "":
			notFound = errs[i]
		}
	}
	return parts, notFound, err
}

// notesOf says once what every register says, and otherwise whose note it is.
func notesOf[T any](parts []part[T]) (notes []string) {
	allDoubt := !slices.ContainsFunc(parts, func(p part[T]) bool { return len(p.unlessKnownElsewhere) == 0 })
	for _, p := range parts {
		for _, note := range p.Notes {
			switch {
			case slices.Contains(p.unlessKnownElsewhere, note) && !allDoubt:
				continue
			case p.Cut && note == p.Notes[0]: // the merge cuts, and says so, itself
				continue
			case len(parts) == 1 || slices.ContainsFunc(parts, func(other part[T]) bool { return !slices.Contains(other.Notes, note) }):
				note = p.view.short + ": " + note
			}
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// Scope is what a server shows: one register, or else all of them.
type Scope struct {
	One *Indexed
	All *Team
}

// Scope opens what the index names.
func (s *Snapshot) Scope(ctx context.Context, settings Settings, labels bool) (scope Scope, err error) {
	if s.index.All {
		scope.All, err = s.Team(ctx, settings, labels)
	} else {
		scope.One, err = s.Register(ctx, settings)
	}
	if err != nil {
		return Scope{}, err
	}
	return scope, nil
}

// AskScope puts a question to either.
func AskScope[T any](ctx context.Context, scope Scope, question Question[T]) (Answer[T], error) {
	if scope.All != nil {
		return AskTeam(ctx, scope.All, question)
	}
	return AskIndexed(ctx, scope.One, question)
}
