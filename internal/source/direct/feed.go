package direct

import (
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// EventsSince returns the events whose lines are in this view and were not in an earlier one, whatever their
// stamps. Lines are matched by their text and how often it occurs, so one that only moved is not new.
// It reads only the files that differ, given that the earlier view has read the roster.
func (r *Rows) EventsSince(earlier *Rows) ([]record.Event, error) {
	if earlier.roster != nil && slices.EqualFunc(r.tree.RosterFiles(), earlier.tree.RosterFiles(), sameBlob) {
		r.setRoster(*earlier.roster)
	}
	added, err := addedLines(earlier.tree, r.tree)
	if err != nil {
		return nil, err
	}
	var events []record.Event
	visit := func(rows record.Set) {
		for _, event := range rows.Events {
			if added[event.File][event.Ordinal] {
				events = append(events, event)
			}
		}
	}
	want := wanted{WantedRows: rules.WantedRows{Events: true}}
	if len(added[register.RegisterPath]) > 0 {
		if _, err := r.deriveRegister(want, visit); err != nil {
			return nil, err
		}
	}
	grew := func(group []*source.File) bool {
		return slices.ContainsFunc(group, func(log *source.File) bool { return len(added[log.Path]) > 0 })
	}
	err = r.deriveLogs(want, grew, visit, nothingMore)
	return events, err
}

func sameBlob(a, b *source.File) bool { return a.Path == b.Path && a.Blob == b.Blob }

// addedLines finds the new ordinals of each path. A line is looked for first in its own
// File as it was, and then among the lines that any other file no longer has.
func addedLines(before, after *source.Tree) (map[string]map[int64]bool, error) {
	old := map[string]*source.File{}
	for _, f := range append([]*source.File{before.Register}, before.Logs...) {
		old[f.Path] = f
	}
	type candidate struct {
		path string
		line register.Line
	}
	var candidates []candidate
	removed := map[string]int{}
	for _, f := range append([]*source.File{after.Register}, after.Logs...) {
		was := old[f.Path]
		delete(old, f.Path)
		if was != nil && was.Blob == f.Blob {
			continue
		}
		// Through the later tree, since the earlier one's reader may have been closed.
		had, err := countLines(after, was)
		if err == nil {
			err = after.Load(f)
		}
		if err != nil {
			return nil, err
		}
		for line := range f.NewLines() {
			if had[line.Clean()] > 0 {
				had[line.Clean()]--
			} else {
				candidates = append(candidates, candidate{f.Path, line})
			}
		}
		addCounts(removed, had)
	}
	for _, gone := range old {
		had, err := countLines(after, gone)
		if err != nil {
			return nil, err
		}
		addCounts(removed, had)
	}
	added := map[string]map[int64]bool{}
	for _, c := range candidates {
		if removed[c.line.Clean()] > 0 {
			removed[c.line.Clean()]--
			continue
		}
		if added[c.path] == nil {
			added[c.path] = map[int64]bool{}
		}
		added[c.path][c.line.Ordinal] = true
	}
	return added, nil
}

func countLines(t *source.Tree, f *source.File) (map[string]int, error) {
	counts := map[string]int{}
	if f == nil {
		return counts, nil
	}
	err := t.Load(f)
	for line := range f.NewLines() {
		counts[line.Clean()]++
	}
	return counts, err
}

func addCounts(total, more map[string]int) {
	for text, count := range more {
		if count > 0 {
			total[text] += count
		}
	}
}
