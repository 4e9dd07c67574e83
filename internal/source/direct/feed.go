package direct

import (
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// EventsSince returns the events whose lines are in r's commit and were not in the earlier commit, whatever their
// stamps. Lines are matched by their text and how often it occurs, so a line that only moved is not new. If earlier has
// already read the lanes' rows and aliases, and those files are unchanged, they are not read again.
func (r *Rows) EventsSince(earlier *Rows) ([]record.Event, error) {
	if earlier.roster != nil && slices.EqualFunc(r.tree.RowAndAliasFiles(), earlier.tree.RowAndAliasFiles(), sameBlob) {
		r.setRowsAndAliases(*earlier.roster)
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
	want := deriveRequest{WantedRows: rules.WantedRows{Events: true}}
	if len(added[register.RegisterPath]) > 0 {
		if _, err := r.deriveRegister(want, visit); err != nil {
			return nil, err
		}
	}
	hasNewLines := func(group []*source.File) bool {
		return slices.ContainsFunc(group, func(log *source.File) bool { return len(added[log.Path]) > 0 })
	}
	err = r.deriveLogs(want, hasNewLines, visit, doNothing)
	return events, err
}

func sameBlob(a, b *source.File) bool { return a.Path == b.Path && a.Blob == b.Blob }

// addedLines returns the line numbers of the new lines, by path. A line is not new if the earlier version of its file
// had it, or if it was removed from another file.
func addedLines(before, after *source.Tree) (map[string]map[int64]bool, error) {
	oldByPath := map[string]*source.File{}
	for _, f := range append([]*source.File{before.Register}, before.Logs...) {
		oldByPath[f.Path] = f
	}
	type candidate struct {
		path string
		line register.Line
	}
	var candidates []candidate
	removed := map[string]int{}
	for _, f := range append([]*source.File{after.Register}, after.Logs...) {
		oldFile := oldByPath[f.Path]
		delete(oldByPath, f.Path)
		if oldFile != nil && oldFile.Blob == f.Blob {
			continue
		}
		// The old file is read through after, because the git process behind before may have been closed.
		oldCounts, err := countLinesByText(after, oldFile)
		if err == nil {
			err = after.Load(f)
		}
		if err != nil {
			return nil, err
		}
		for line := range f.NewLines() {
			if oldCounts[line.Clean()] > 0 {
				oldCounts[line.Clean()]--
			} else {
				candidates = append(candidates, candidate{f.Path, line})
			}
		}
		addCounts(removed, oldCounts)
	}
	for _, gone := range oldByPath {
		oldCounts, err := countLinesByText(after, gone)
		if err != nil {
			return nil, err
		}
		addCounts(removed, oldCounts)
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

// countLinesByText loads a file, and counts how often the text of each line occurs. A nil file has no lines.
func countLinesByText(t *source.Tree, f *source.File) (map[string]int, error) {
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
