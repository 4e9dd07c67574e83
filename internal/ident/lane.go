package ident

import (
	"cmp"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Lane is a lane of one register. The zero value means no lane. In JSON a lane is its bare name, since the enclosing
// item names the register. In a member's view, the lanes of the other registers have their labels in JSON too.
type Lane struct {
	Register *Register
	Name     string
}

// Lane returns the register's lane with exactly this name. It follows no alias, and does not check that the lane
// exists.
func (r *Register) Lane(name string) Lane { return Lane{r, name} }

// LaneOrNil returns the lane that a nullable column names, or nil if the column is NULL.
func (r *Register) LaneOrNil(name *string) *Lane {
	if name == nil {
		return nil
	}
	return &Lane{r, *name}
}

// String returns the lane's name with its register's label, if any, as people read and type it. It returns "" for the
// zero Lane.
func (l Lane) String() string {
	if l.Name == "" {
		return ""
	}
	return l.Register.Label() + l.Name
}

// MarshalText returns the name that the lane has in a JSON item of the same register.
func (l Lane) MarshalText() ([]byte, error) { return []byte(l.InJSON(l.Register)), nil }

// InJSON returns the lane's name as it is written inside a JSON object that belongs to itemRegister: bare for a lane of
// that register, and with its label for a lane of another. itemRegister is nil if the object belongs to no register. In
// a member's view the name is always the one that String returns.
func (l Lane) InJSON(itemRegister *Register) string {
	if l.Register != nil && l.Register.Member != nil {
		return l.String()
	}
	return l.SeenFrom(itemRegister)
}

// SeenFrom returns the lane's name as it is shown to the users of the register home. The name is bare if the lane
// belongs to that register, or if only one register is read. Otherwise it has a label, as in dana/kiln-1.
func (l Lane) SeenFrom(home *Register) string {
	if l.Register == home || !l.Register.IsAmongOthers() {
		return l.Name
	}
	return l.Register.Short + "/" + l.Name
}

// Compare orders lanes by name, and lanes with the same name by register.
func (l Lane) Compare(other Lane) int {
	if l.Name != other.Name || l.Register == other.Register {
		return cmp.Compare(l.Name, other.Name)
	}
	return cmp.Compare(l.Register.Source, other.Register.Source)
}

// Names returns the name of each lane, as String prints it.
func Names(lanes []Lane) []string { return lists.Map(lanes, Lane.String) }

// Join names the first few lanes for a sentence, and counts the rest.
func Join(lanes []Lane) string {
	return lists.JoinFirst(Names(lists.First(lanes, lists.MaxNamesListed)), len(lanes))
}

// ChosenLanes is a filter by lane. It holds the lanes that match the name that the user typed, at most one from each
// register. If it is nil, it allows every lane.
type ChosenLanes []Lane

// Has reports whether the choice allows a lane.
func (c ChosenLanes) Has(lane Lane) bool { return c == nil || slices.Contains(c, lane) }

// In returns the name of the chosen lane in the register with this source, or "" if the choice allows every lane.
// possible is false if the choice allows no lane of that register.
func (c ChosenLanes) In(source string) (name string, possible bool) {
	for _, lane := range c {
		if lane.Register.Source == source {
			return lane.Name, true
		}
	}
	return "", c == nil
}

// Directories maps each register's source to the directory of that register's lanes.
type Directories map[string]rules.Directory

// Of returns the directory of one register's lanes.
func (d Directories) Of(r *Register) rules.Directory { return d[r.Source] }

// Present returns the lane that a name written in a register's files stands for now, after any renames.
func (d Directories) Present(r *Register, written string) Lane {
	return Lane{r, d[r.Source].Present(written)}
}
