package register

import (
	"strings"
)

// Alias is one line of aliases.tsv or repos.tsv: an old name, the new name and an optional stamp.
type Alias struct {
	Old, New, UTC string
}

// ParseAlias splits a line of an alias file at its tabs. It returns the zero Alias for a comment line.
func ParseAlias(text string) Alias {
	if strings.HasPrefix(trimBlanks(text), "#") {
		return Alias{}
	}
	oldName, rest, _ := strings.Cut(text, "\t")
	newName, rest, _ := strings.Cut(rest, "\t")
	stamp, _, _ := strings.Cut(rest, "\t")
	return Alias{trimBlanks(oldName), trimBlanks(newName), trimBlanks(stamp)}
}

// Renames maps each folded old lane name to its new name. If several lines rename a lane, the last line wins.
type Renames map[string]string

// Add records an alias, and reports whether it had both names. An alias that lacks one is ignored. Call Add in file
// order, so that the last line wins.
func (r Renames) Add(alias Alias) bool {
	if alias.Old == "" || alias.New == "" {
		return false
	}
	r[Fold(alias.Old)] = alias.New
	return true
}

// RenameChainEnd says where a chain of lane aliases leads. Both of its names are folded.
type RenameChainEnd struct {
	// End is the last name that the chain reaches before it stops or repeats a name.
	End string
	// Cycle is the first name of the chain that lies on a cycle. It is empty if the chain runs into no cycle.
	Cycle string
}

// Follow returns the RenameChainEnd of every old name, in time linear in the number of aliases. A chain ends early at a
// name for which stop returns true.
func (r Renames) Follow(stop func(folded string) bool) map[string]RenameChainEnd {
	destinations := make(map[string]RenameChainEnd, len(r))
	for start := range r {
		var path []string
		onPath := map[string]int{}
		name := start
		destination, known := destinations[name]
		for !known {
			cycleStart, repeats := onPath[name]
			switch {
			case repeats:
				cycle := path[cycleStart:]
				for i, member := range cycle {
					destinations[member] = RenameChainEnd{End: cycle[(i+len(cycle)-1)%len(cycle)], Cycle: member}
				}
				path = path[:cycleStart]
			case r[name] == "" || stop(name):
				destinations[name] = RenameChainEnd{End: name}
			default:
				onPath[name] = len(path)
				path = append(path, name)
				name = Fold(r[name])
			}
			destination, known = destinations[name]
		}
		for _, passed := range path {
			destinations[passed] = destination
		}
	}
	return destinations
}
