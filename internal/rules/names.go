// Package rules says what the register's lines mean: whose they are, what is held, landing
// and frozen, and what is wrong with them. It does no I/O and reads no clock. A sync stores
// what it yields and a read from the sources uses it directly, so the two cannot disagree.
package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Names holds both kinds of alias, through which every answer sees its lanes and repositories.
type Names struct {
	Lanes Directory
	Repos Aliases
}

// LaneLogs is a lane that has a row or a log, and the logs that are its own.
type LaneLogs struct {
	Name string // its present name
	// Logs has the names of its own logs, and FormerLogs those that were left under its old names.
	Logs, FormerLogs []string
}

// Directory knows every lane by any of its names.
type Directory struct {
	lanes    map[string]*LaneLogs // by folded present name
	renames  register.Renames
	renamed  map[string]register.Destination
	spelling map[string]string // of each row and log, by folded name
	first    map[string]string // by present name
}

// NewDirectory takes the lanes of the rows, the register's before the archive's, and those of the logs in tree order.
func NewDirectory(rows, logs []string, renames register.Renames) Directory {
	d := Directory{lanes: make(map[string]*LaneLogs, len(rows)), spelling: make(map[string]string, len(rows)), renames: renames}
	for _, name := range rows {
		key := register.Fold(name)
		if d.lanes[key] == nil {
			d.lanes[key], d.spelling[key] = &LaneLogs{Name: name}, name
		}
	}
	d.renamed = renames.Follow(func(key string) bool { return d.lanes[key] != nil })
	for _, name := range logs {
		key := register.Fold(name)
		d.spelling[key] = cmp.Or(d.spelling[key], name)
	}
	for _, name := range lists.WithoutRepeats(logs) {
		present := d.Present(name)
		key := register.Fold(present)
		if d.lanes[key] == nil {
			d.lanes[key] = &LaneLogs{Name: present}
		}
		list := &d.lanes[key].FormerLogs
		if key == register.Fold(name) {
			list = &d.lanes[key].Logs
		}
		*list = append(*list, name)
	}
	d.first = map[string]string{}
	later := lists.Set(lists.Map(slices.Collect(maps.Values(renames)), register.Fold))
	for _, name := range slices.Sorted(maps.Keys(renames)) {
		if present := d.Present(name); !later[name] && d.first[present] == "" {
			d.first[present] = name
		}
	}
	return d
}

// OriginalName is the folded name that a lane had before any rename, given its present one.
func (d Directory) OriginalName(present string) string {
	return cmp.Or(d.first[present], register.Fold(present))
}

// Present returns the name that a lane has now: that of the first row along its aliases, or else their end.
// A name on a cycle without rows stays itself, and one with neither row nor log is in lower case.
func (d Directory) Present(name string) string {
	key := register.Fold(name)
	destination := d.renamed[key]
	key = cmp.Or(destination.Cycle, destination.End, key)
	return cmp.Or(d.spelling[key], key)
}

// RenamedTo returns the other name that aliases.tsv gives for a name, or nothing. A present name has one if it was used again
// after a rename, or if it is on a cycle.
func (d Directory) RenamedTo(name string) string {
	if target := d.renames[register.Fold(name)]; !SameName(target, name) {
		return target
	}
	return ""
}

// IsOnCycle reports whether a name's aliases lead back to it, past no lane that has a row.
func (d Directory) IsOnCycle(name string) bool {
	return d.renamed[register.Fold(name)].Cycle == register.Fold(name)
}

// Find follows a typed name to a lane.
func (d Directory) Find(typed string) (LaneLogs, bool) {
	lane := d.lanes[register.Fold(d.Present(typed))]
	if lane == nil {
		return LaneLogs{}, false
	}
	return *lane, true
}

// All lists every lane's present name, sorted.
func (d Directory) All() []string {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(d.lanes)) {
		names = append(names, d.lanes[key].Name)
	}
	return names
}

// OldNames lists, by present name, the folded names that lead to each lane, sorted.
func (d Directory) OldNames() map[string][]string {
	old := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(d.renamed)) {
		present := d.Present(name)
		if register.Fold(present) != name {
			old[present] = append(old[present], name)
		}
	}
	return old
}

// RenamesOf reads the rows of lane_aliases, in any order.
func RenamesOf(aliases []record.LaneAlias) register.Renames {
	renames := register.Renames{}
	for _, alias := range inOrdinalOrder(aliases) {
		renames.Add(register.Alias{Old: record.Value(alias.OldName), New: record.Value(alias.NewName)})
	}
	return renames
}

func inOrdinalOrder(aliases []record.LaneAlias) []record.LaneAlias {
	return slices.SortedFunc(slices.Values(aliases), func(a, b record.LaneAlias) int {
		return cmp.Compare(record.Value(a.Ordinal), record.Value(b.Ordinal))
	})
}

// Nearest returns the name that typed was most likely meant to be, if any is close.
func Nearest(typed string, names []string) (nearest string) {
	const longestWorthComparing = 300
	if len(typed) > longestWorthComparing {
		return ""
	}
	typed = register.Fold(typed)
	best := max(2, len(typed)/2) + 1
	for _, name := range names {
		if len(name) > 4*len(typed)+16 {
			continue
		}
		distance := levenshtein.ComputeDistance(typed, register.Fold(name))
		if strings.Contains(register.Fold(name), typed) {
			distance = min(distance, 2)
		}
		if distance < best {
			best, nearest = distance, name
		}
	}
	return nearest
}

// SameName compares as lanes and repositories do.
func SameName(a, b string) bool { return register.Fold(a) == register.Fold(b) }
