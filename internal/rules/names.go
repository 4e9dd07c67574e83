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

// Names holds the lane aliases and the repository aliases, which turn the names that a line writes into the names that
// its derived rows store.
type Names struct {
	Lanes Directory
	Repos Aliases
}

// LaneLogs is a lane's present name, with the names of its logs. The lane has a log, a row in the lanes table, or both.
type LaneLogs struct {
	// Name is the lane's present name.
	Name string
	// Logs names the logs under the lane's present name, and FormerLogs the logs that it left under its old names.
	Logs, FormerLogs []string
}

// Directory finds each lane of a register by its present name or by any of its old names.
type Directory struct {
	// lanes maps each folded present name to its lane.
	lanes   map[string]*LaneLogs
	renames register.Renames
	// destinations maps each folded old name to the end of its chain of renames.
	destinations map[string]register.RenameChainEnd
	// spelling maps each folded lane name to its original case, as the lanes table or else the log's file name writes
	// it.
	spelling map[string]string
	// originalNames maps a renamed lane's present name to the folded name that it had first.
	originalNames map[string]string
}

// NewDirectory builds a Directory from the lane names in the lanes table (rows) and in the logs' file names (logs). The
// rows of LANES.md must come before the archive's, and the logs must be in the order in which git lists them.
func NewDirectory(rows, logs []string, renames register.Renames) Directory {
	d := Directory{lanes: make(map[string]*LaneLogs, len(rows)), spelling: make(map[string]string, len(rows)), renames: renames}
	for _, name := range rows {
		key := register.Fold(name)
		if d.lanes[key] == nil {
			d.lanes[key], d.spelling[key] = &LaneLogs{Name: name}, name
		}
	}
	d.destinations = renames.Follow(func(key string) bool { return d.lanes[key] != nil })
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
	d.originalNames = map[string]string{}
	isRenameTarget := lists.Set(lists.Map(slices.Collect(maps.Values(renames)), register.Fold))
	for _, name := range slices.Sorted(maps.Keys(renames)) {
		if present := d.Present(name); !isRenameTarget[name] && d.originalNames[present] == "" {
			d.originalNames[present] = name
		}
	}
	return d
}

// OriginalName returns the folded name that a lane had before any rename, given its present name.
func (d Directory) OriginalName(present string) string {
	return cmp.Or(d.originalNames[present], register.Fold(present))
}

// Present returns the name that a lane has now. It follows the renames to the first name that has a row in the lanes
// table, or else to the last name. If the renames run in a circle in which no name has a row, each name on that circle
// stays as it is. A name with neither a row nor a log is returned in lower case.
func (d Directory) Present(name string) string {
	key := register.Fold(name)
	destination := d.destinations[key]
	key = cmp.Or(destination.Cycle, destination.End, key)
	return cmp.Or(d.spelling[key], key)
}

// RenamedTo returns the new name that aliases.tsv gives to name, or the empty string if it gives none or changes only
// the case. A lane's present name can have a new name too, if it was reused after a rename or is on an alias cycle.
func (d Directory) RenamedTo(name string) string {
	if target := d.renames[register.Fold(name)]; !SameName(target, name) {
		return target
	}
	return ""
}

// IsOnCycle reports whether a name's aliases lead back to that name without passing a lane that has a row.
func (d Directory) IsOnCycle(name string) bool {
	return d.destinations[register.Fold(name)].Cycle == register.Fold(name)
}

// Find returns the lane that a typed name stands for, in any case and through any aliases. It returns false if there is
// no such lane.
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

// OldNames maps each renamed lane's present name to its old names, which are folded and sorted.
func (d Directory) OldNames() map[string][]string {
	old := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(d.destinations)) {
		present := d.Present(name)
		if register.Fold(present) != name {
			old[present] = append(old[present], name)
		}
	}
	return old
}

// RenamesOf builds the lane renames from the rows of lane_aliases, which may be in any order.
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

// Nearest returns the one of names that typed was most likely meant to be, or the empty string if none is close.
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

// SameName reports whether two lane or repository names are equal, ignoring ASCII case.
func SameName(a, b string) bool { return register.Fold(a) == register.Fold(b) }
