package ident

import (
	"cmp"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Lane is a lane of one register. The zero value is no lane.
// In JSON it is its bare name, since the item that it is in says which register that is. A member's view labels the others' lanes there too.
type Lane struct {
	Register *Register
	Name     string
}

// Lane is the one with exactly this name.
func (r *Register) Lane(name string) Lane { return Lane{r, name} }

// LaneOrNil reads a nullable column.
func (r *Register) LaneOrNil(name *string) *Lane {
	if name == nil {
		return nil
	}
	return &Lane{r, *name}
}

// String is the name for a person, which may be typed too.
func (l Lane) String() string {
	if l.Name == "" {
		return ""
	}
	return l.Register.Label() + l.Name
}

// MarshalText is for encoding/json.
func (l Lane) MarshalText() ([]byte, error) { return []byte(l.InJSON(l.Register)), nil }

// InJSON is its name within an item of some register, or of none.
func (l Lane) InJSON(item *Register) string {
	if l.Register != nil && l.Register.Member != nil {
		return l.String()
	}
	return l.SeenFrom(item)
}

// SeenFrom is its name for the people of some register: bare in its own, and labelled in any other.
func (l Lane) SeenFrom(home *Register) string {
	if l.Register == home || !l.Register.IsAmongOthers() {
		return l.Name
	}
	return l.Register.Short + "/" + l.Name
}

// Compare orders lanes by name, and those of one name by register.
func (l Lane) Compare(other Lane) int {
	if l.Name != other.Name || l.Register == other.Register {
		return cmp.Compare(l.Name, other.Name)
	}
	return cmp.Compare(l.Register.Source, other.Register.Source)
}

// Names spells some lanes for a person.
func Names(lanes []Lane) []string { return lists.Map(lanes, Lane.String) }

// Join names the first few lanes for a sentence, and counts the rest.
func Join(lanes []Lane) string {
	return lists.JoinFirst(Names(lists.First(lanes, lists.Few)), len(lanes))
}

// Choice is the lanes that one typed name fits, at most one of each register. Nil is any lane.
type Choice []Lane

// Has reports whether a lane passes.
func (c Choice) Has(lane Lane) bool { return c == nil || slices.Contains(c, lane) }

// In returns the name that is chosen in a register, which is empty for any. It is not possible if none there can pass.
func (c Choice) In(source string) (name string, possible bool) {
	for _, lane := range c {
		if lane.Register.Source == source {
			return lane.Name, true
		}
	}
	return "", c == nil
}

// Directories has each register's, by source.
type Directories map[string]rules.Directory

// Of knows the lanes of one register.
func (d Directories) Of(r *Register) rules.Directory { return d[r.Source] }

// Present is the lane that a name in one register's files stands for now.
func (d Directories) Present(r *Register, written string) Lane {
	return Lane{r, d[r.Source].Present(written)}
}
