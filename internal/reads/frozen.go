package reads

import (
	"cmp"
	"slices"
	"sort"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// union merges the windows that overlap, and drops the empty ones. The result is in order.
func union(windows []rules.Window) (merged []rules.Window) {
	slices.SortFunc(windows, func(a, b rules.Window) int { return cmp.Compare(a.Since, b.Since) })
	for _, window := range windows {
		switch last := len(merged) - 1; {
		case window.Until <= window.Since:
		case last >= 0 && window.Since <= merged[last].Until:
			merged[last].Until = max(merged[last].Until, window.Until)
		default:
			merged = append(merged, window)
		}
	}
	return merged
}

// covered is the time inside at least one of the windows.
func covered(windows []rules.Window) (seconds int64) {
	for _, window := range union(windows) {
		seconds += window.Until - window.Since
	}
	return seconds
}

// frozenTime says when a repository was frozen against a lane.
type frozenTime struct {
	byRepo    map[string][]loader.FrozenTime
	hasFrozen map[stake]bool
	now       int64
	// merged has the union for each lane that has frozen a repository itself, and under no lane for all the others.
	merged map[stake][]rules.Window
}

func newFrozenTime(rows []loader.FrozenTime, now int64) frozenTime {
	return frozenTime{
		byRepo:    lists.GroupBy(rows, func(row loader.FrozenTime) string { return row.Repo }),
		hasFrozen: lists.Set(lists.Map(rows, func(row loader.FrozenTime) stake { return stake{row.Source, row.Lane, row.Repo} })),
		now:       now, merged: map[stake][]rules.Window{},
	}
}

// against has the parts of a window in which another lane than a landing's had its repository frozen.
func (f frozenTime) against(landing *record.Landing, window rules.Window) (parts []rules.Window) {
	own := stake{landing.Source, landing.Lane, record.Value(landing.Repo)}
	if !f.hasFrozen[own] {
		own.source, own.lane = "", ""
	}
	merged, known := f.merged[own]
	if !known {
		for _, row := range f.byRepo[own.key] {
			if row.Source != own.source || row.Lane != own.lane {
				merged = append(merged, rules.Window{Since: row.OpenedEpoch, Until: *cmp.Or(row.ClosedEpoch, &f.now)})
			}
		}
		merged = union(merged)
		f.merged[own] = merged
	}
	first := sort.Search(len(merged), func(i int) bool { return merged[i].Until > window.Since })
	for i := first; i < len(merged) && merged[i].Since < window.Until; i++ {
		parts = append(parts, merged[i].Within(window))
	}
	return parts
}
