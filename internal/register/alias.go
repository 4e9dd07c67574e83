package register

import (
	"strings"
)

// Alias is a line of aliases.tsv. A comment has no fields.
type Alias struct {
	Old, New, UTC string
}

// ParseAlias splits a non-blank line of aliases.tsv.
func ParseAlias(text string) Alias {
	if strings.HasPrefix(trim(text), "#") {
		return Alias{}
	}
	oldName, rest, _ := strings.Cut(text, "\t")
	newName, rest, _ := strings.Cut(rest, "\t")
	stamp, _, _ := strings.Cut(rest, "\t")
	return Alias{trim(oldName), trim(newName), trim(stamp)}
}

// Renames maps a folded old name to the name on its last line.
type Renames map[string]string

// Add records one line, if it has both names. Call it in file order, so that the last line wins.
func (r Renames) Add(alias Alias) bool {
	if alias.Old == "" || alias.New == "" {
		return false
	}
	r[Fold(alias.Old)] = alias.New
	return true
}

// Destination is where a chain of aliases leads. Both names are folded.
type Destination struct {
	// End is the chain's last name, before any repeats.
	End string
	// Cycle is the first name of the chain that lies on a cycle, if it runs into one.
	Cycle string
}

// Follow finds the destination of every old name, in time linear in their number.
// A chain ends early at a name for which stop is true.
func (r Renames) Follow(stop func(folded string) bool) map[string]Destination {
	found := make(map[string]Destination, len(r))
	for start := range r {
		var path []string
		onPath := map[string]int{}
		name := start
		destination, known := found[name]
		for !known {
			first, repeats := onPath[name]
			switch {
			case repeats:
				cycle := path[first:]
				for i, member := range cycle {
					found[member] = Destination{End: cycle[(i+len(cycle)-1)%len(cycle)], Cycle: member}
				}
				path = path[:first]
			case r[name] == "" || stop(name):
				found[name] = Destination{End: name}
			default:
				onPath[name] = len(path)
				path = append(path, name)
				name = Fold(r[name])
			}
			destination, known = found[name]
		}
		for _, passed := range path {
			found[passed] = destination
		}
	}
	return found
}
