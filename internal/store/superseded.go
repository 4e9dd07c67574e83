package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Commits is a set of them, as a column keeps it.
type Commits string

// CommitsOf is the same for the same ids in any order.
func CommitsOf(ids []string) Commits {
	return Commits(strings.Join(slices.Compact(slices.Sorted(slices.Values(ids))), " "))
}

// Has reports whether an id is among them.
func (c Commits) Has(id string) bool { return slices.Contains(strings.Fields(string(c)), id) }

// follows reports whether another register's commit is in this one's history. Of two at one commit, the one written later follows.
func (p Provenance) follows(other Provenance) bool {
	if p.Commit != other.Commit {
		return p.Ancestors.Has(other.Commit)
	}
	return p.Commit != "" && cmp.Or(cmp.Compare(p.IndexedUTC, other.IndexedUTC), cmp.Compare(p.Source, other.Source)) > 0
}

// Successors has, for each register that is superseded, the one that stands for it, which is not.
type Successors map[string]string

// Of is a register itself unless it is superseded.
func (s Successors) Of(source string) string { return cmp.Or(s[source], source) }

// Successors finds each register whose commit is in the history of another that has all its lanes, as after a move or a rename.
// It loads nothing unless two share a history. One with no lane yet is a fresh copy of a template, and stays its own.
func (s *Store) Successors(ctx context.Context, sources []Provenance) (Successors, error) {
	registers := lists.Where(sources, func(p Provenance) bool { return p.IsRegister() && !p.RowsMissing })
	related := lists.Where(registers, func(p Provenance) bool {
		return slices.ContainsFunc(registers, func(other Provenance) bool { return p.follows(other) || other.follows(p) })
	})
	lanes, errs, loads := make([]rules.Directory, len(related)), make([]error, len(related)), make([]func(), len(related))
	for i, p := range related {
		loads[i] = func() { lanes[i], errs[i] = s.Records(p.Source).Directory(ctx) }
	}
	s.conn.Together(ctx, loads)
	next := Successors{}
	for i, earlier := range related {
		for j, later := range related {
			if next[earlier.Source] == "" && later.follows(earlier) && hasEveryLane(lanes[j], lanes[i]) {
				next[earlier.Source] = later.Source
			}
		}
	}
	return next.followed(), cmp.Or(errs...)
}

func hasEveryLane(later, earlier rules.Directory) bool {
	lanes := earlier.All()
	return len(lanes) > 0 && !slices.ContainsFunc(lanes, func(lane string) bool {
		_, found := later.Find(lane)
		return !found
	})
}

// followed leads each to the end of its chain. Only a store that was edited by hand has a ring, and that supersedes nothing.
func (s Successors) followed() Successors {
	ends := Successors{}
	for source, end := range s {
		for range len(s) {
			end = s.Of(end)
		}
		if s[end] == "" {
			ends[source] = end
		}
	}
	return ends
}

// Successors is that of the snapshot's sources.
func (s *Snapshot) Successors(ctx context.Context) (Successors, error) {
	return s.store.Successors(ctx, s.Sources)
}
