package rules

import (
	"cmp"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Mains is the repositories on whose main a landing or a freeze may be. It is comparable.
type Mains struct {
	// Named is the one that the rules read, in lower case, or is empty.
	Named string
	// presumed has the others that a person would read, with spaces between them.
	presumed string
}

// mostPresumed bounds the names that one row is presumed to be about.
const mostPresumed = 16

// presume adds what a person would read in a line to a row's column of such names. It leaves out the one that the rules read there.
func presume(column *string, line *registerLine, read string) *string {
	names := strings.Fields(record.Value(column))
	for _, name := range register.PresumedRepos(line.Kind, line.text) {
		if name != register.Fold(read) && !slices.Contains(names, name) && len(names) < mostPresumed {
			names = append(names, record.Key(name))
		}
	}
	return record.NullIfEmpty(strings.Join(names, " "))
}

// MainsOf takes a row's columns. The rules follow one alias, and a person follows them all.
func MainsOf(repo, presumed *string, repos Aliases) Mains {
	named := record.Value(repo)
	names := []string{repos.Root(named)}
	if presumed == nil && names[0] == named { // Nearly every line is so.
		return Mains{Named: named}
	}
	for name := range strings.FieldsSeq(record.Value(presumed)) {
		names = append(names, repos.Key(name), repos.Root(name))
	}
	others := lists.Where(names, func(name string) bool { return name != "" && name != named })
	return Mains{named, strings.Join(lists.WithoutRepeats(others), " ")}
}

// All lists every name, the one that the rules read first.
func (m Mains) All() []string {
	if m.presumed == "" && m.Named != "" {
		return []string{m.Named}
	}
	return strings.Fields(m.Named + " " + m.presumed)
}

// Likeliest is the repository that the rules read, or else the first with an owner that is presumed. It is empty if there is neither.
func (m Mains) Likeliest() string {
	if m.Named != "" {
		return m.Named
	}
	return cmp.Or(m.Presumed()...)
}

// IsPlain reports whether it can only be the one repository that the rules read, or none.
func (m Mains) IsPlain() bool { return m.presumed == "" && (m.Named == "" || HasOwner(m.Named)) }

// Presumed lists those with an owner. A bare word is no repository until it meets one.
func (m Mains) Presumed() []string { return lists.Where(strings.Fields(m.presumed), HasOwner) }

// HasOwner reports whether a repository's name is more than a bare one.
func HasOwner(repo string) bool { return strings.Contains(repo, "/") }

// BareName is a repository's name without its owner.
func BareName(repo string) string { return repo[strings.LastIndex(repo, "/")+1:] }

// NameGroup is the lines that have one name or, for a family, any name that ends in it.
type NameGroup struct {
	name     string
	isFamily bool
}

// FiledUnder returns the groups that a line on these mains is in.
func (m Mains) FiledUnder() []NameGroup { return m.groups(func(string) bool { return true }) }

// SoughtUnder returns the groups that, between them, have exactly the lines that meet these mains.
func (m Mains) SoughtUnder() []NameGroup {
	return m.groups(func(name string) bool { return !HasOwner(name) })
}

func (m Mains) groups(withFamily func(name string) bool) []NameGroup {
	groups := make([]NameGroup, 0, 2)
	for _, name := range m.All() {
		for _, group := range [...]NameGroup{{name, false}, {BareName(name), withFamily(name)}} {
			if !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// Meet returns a repository that both may be on, under the fuller of its two names. It is empty if there is none.
func (m Mains) Meet(other Mains) (repo string, certain bool) {
	if m.Named == other.Named && m.Named != "" {
		return m.Named, true
	}
	for _, a := range m.All() {
		for _, b := range other.All() {
			if a == b || BareName(a) == b {
				return a, false
			} else if a == BareName(b) {
				return b, false
			}
		}
	}
	return "", false
}

// Meets reports whether there is one.
func (m Mains) Meets(other Mains) bool {
	met, _ := m.Meet(other)
	return met != ""
}

// Has reports whether the line may be on a repository.
func (m Mains) Has(repo string) bool { return m.Meets(Mains{Named: repo}) }
