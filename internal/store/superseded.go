package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// CommitSet is a set of commit ids in the form in which a column stores it: sorted, and separated by spaces.
type CommitSet string

// NewCommitSet returns the set of the given commit ids. Their order and any repeats make no difference.
func NewCommitSet(ids []string) CommitSet {
	return CommitSet(strings.Join(slices.Compact(slices.Sorted(slices.Values(ids))), " "))
}

// Has reports whether a commit id is in the set.
func (c CommitSet) Has(id string) bool { return slices.Contains(strings.Fields(string(c)), id) }

// comesAfter reports whether the other register's commit is in this register's history. Of two registers at the same
// commit, the register that was written later comes after.
func (p Provenance) comesAfter(other Provenance) bool {
	if p.Commit != other.Commit {
		return p.Ancestors.Has(other.Commit)
	}
	return p.Commit != "" && cmp.Or(cmp.Compare(p.IndexedUTC, other.IndexedUTC), cmp.Compare(p.Source, other.Source)) > 0
}

// Successors maps each superseded register to the register that replaces it, which is never itself superseded.
type Successors map[string]string

// Of returns the register that replaces source, or source itself if it is not superseded.
func (s Successors) Of(source string) string { return cmp.Or(s[source], source) }

// Successors finds the superseded registers. A register is superseded if its commit is in the history of another
// register that has all its lanes, as after a move or a rename. A register with no lane yet is a fresh copy of a
// template, and is never superseded. Nothing is loaded unless two registers share a history.
func (s *Store) Successors(ctx context.Context, sources []Provenance) (Successors, error) {
	registers := lists.Where(sources, func(p Provenance) bool { return p.IsRegister() && !p.RowsMissing })
	related := lists.Where(registers, func(p Provenance) bool {
		return slices.ContainsFunc(registers, func(other Provenance) bool { return p.comesAfter(other) || other.comesAfter(p) })
	})
	lanes, errs, loads := make([]rules.Directory, len(related)), make([]error, len(related)), make([]func(), len(related))
	for i, p := range related {
		loads[i] = func() { lanes[i], errs[i] = s.Records(p.Source).Directory(ctx) }
	}
	s.conn.Together(ctx, loads)
	next := Successors{}
	for i, earlier := range related {
		for j, later := range related {
			if next[earlier.Source] == "" && later.comesAfter(earlier) && hasEveryLane(lanes[j], lanes[i]) {
				next[earlier.Source] = later.Source
			}
		}
	}
	return next.resolveChains(), cmp.Or(errs...)
}

// hasEveryLane reports whether the earlier register has at least one lane, and the later register knows each of those
// lanes by a present or a former name.
func hasEveryLane(later, earlier rules.Directory) bool {
	lanes := earlier.All()
	return len(lanes) > 0 && !slices.ContainsFunc(lanes, func(lane string) bool {
		_, found := later.Find(lane)
		return !found
	})
}

// resolveChains maps each superseded register to the last register in its chain of successors. It leaves out a chain
// that runs in a circle, which only a store that was altered by hand can have.
func (s Successors) resolveChains() Successors {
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

// Successors finds the superseded registers among the snapshot's sources, as Store.Successors does.
func (s *Snapshot) Successors(ctx context.Context) (Successors, error) {
	return s.store.Successors(ctx, s.Sources)
}
