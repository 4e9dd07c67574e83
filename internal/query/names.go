package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// UnknownLaneError is an answer, not a failure of the index: the register has no such lane.
type UnknownLaneError struct{ Name, Nearest string }

func (e *UnknownLaneError) Error() string {
	if e.Nearest == "" {
		return fmt.Sprintf("unknown lane %s; `lanes-index lanes --closed` lists them all", e.Name)
	}
	return fmt.Sprintf("unknown lane %s; did you mean %s?", e.Name, e.Nearest)
}

// Identity is a lane that has a row or a log.
type Identity struct {
	Name   string   // as its row spells it, if it has one
	Logs   []string // as the names of its logs spell it
	hasRow bool
}

// Directory knows every lane by name.
type Directory struct {
	lanes   map[string]*Identity // by folded name
	renames register.Renames
}

// Directory loads the names and the aliases, and nothing of the lanes' lines.
func (r Register) Directory(ctx context.Context) (Directory, error) {
	names, err := r.Records.LaneNames(ctx)
	if err != nil {
		return Directory{}, err
	}
	tables, err := r.Records.Tables(ctx, record.LaneAliases)
	d := Directory{lanes: make(map[string]*Identity, len(names)), renames: renamesOf(tables.LaneAliases)}
	slices.SortFunc(names, func(a, b record.LaneName) int { return cmp.Compare(record.Value(a.Lane), record.Value(b.Lane)) })
	for _, name := range names {
		spelling := record.Value(name.Lane)
		key := register.Fold(spelling)
		if d.lanes[key] == nil {
			d.lanes[key] = &Identity{Name: spelling}
		}
		if lane := d.lanes[key]; name.Origin == record.FromLog && !slices.Contains(lane.Logs, spelling) {
			lane.Logs = append(lane.Logs, spelling)
		} else if name.Origin == record.FromRow && !lane.hasRow {
			lane.Name, lane.hasRow = spelling, true
		}
	}
	return d, err
}

func inOrdinalOrder(aliases []record.LaneAlias) []record.LaneAlias {
	return slices.SortedFunc(slices.Values(aliases), func(a, b record.LaneAlias) int {
		return cmp.Compare(record.Value(a.Ordinal), record.Value(b.Ordinal))
	})
}

func renamesOf(aliases []record.LaneAlias) register.Renames {
	renames := register.Renames{}
	for _, alias := range inOrdinalOrder(aliases) {
		renames.Add(register.Alias{Old: record.Value(alias.OldName), New: record.Value(alias.NewName)})
	}
	return renames
}

// Names lists every lane, sorted.
func (d Directory) Names() (names []string) {
	for _, key := range slices.Sorted(maps.Keys(d.lanes)) {
		names = append(names, d.lanes[key].Name)
	}
	return names
}

// key returns the folded lane that a name means, whether or not that lane exists.
func (d Directory) key(name string) string {
	return register.Fold(d.renames.Resolve(name, func(name string) bool {
		lane := d.lanes[register.Fold(name)]
		return lane != nil && lane.hasRow
	}))
}

// Find follows a typed name through the aliases.
func (d Directory) Find(typed string) (Identity, error) {
	// A chain that leads nowhere must not hide a log that has the typed name.
	if lane := cmp.Or(d.lanes[d.key(typed)], d.lanes[register.Fold(typed)]); lane != nil {
		return *lane, nil
	}
	return Identity{}, &UnknownLaneError{Name: typed, Nearest: nearestName(typed, d.Names())}
}

// nearestName returns the name that typed was most likely meant to be, if any is close.
func nearestName(typed string, names []string) (nearest string) {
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

// FindLane is Directory and Find in one.
func (r Register) FindLane(ctx context.Context, typed string) (Identity, error) {
	directory, err := r.Directory(ctx)
	if err != nil {
		return Identity{}, err
	}
	return directory.Find(typed)
}

// linesOf loads a lane's lines, readable or not, from every log that it has.
func (r Register) linesOf(ctx context.Context, lane Identity) (lines []record.LogLine, _ error) {
	for _, spelling := range lane.Logs {
		loaded, err := r.Records.LinesOfLane(ctx, spelling)
		if err != nil {
			return nil, err
		}
		lines = append(lines, only(loaded, func(line *record.LogLine) bool { return record.Value(line.Lane) == spelling })...)
	}
	return lines, nil
}
