package rules

import (
	"cmp"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Mains is the set of repositories whose main branch a landing or a freeze may be about. It can be compared with ==.
type Mains struct {
	// Named is the repository that the line names in the standard form, such as "into acme/kiln main", in lower case.
	// It is empty if the line names none in that form.
	Named string
	// presumed lists, separated by spaces, the other repositories that a person would read in the line.
	presumed string
}

// maxPresumed is the most repositories that one row can be presumed to be about.
const maxPresumed = 16

// addPresumed returns a row's Presumed column, extended by the repositories that a person would take a line to be
// about. It leaves out namedRepo, which the line names in the standard form. It returns nil for an empty list.
func addPresumed(column *string, line *registerLine, namedRepo string) *string {
	names := strings.Fields(record.Value(column))
	for _, name := range register.PresumedRepos(line.Kind, line.text) {
		if name != register.Fold(namedRepo) && !slices.Contains(names, name) && len(names) < maxPresumed {
			names = append(names, record.Key(name))
		}
	}
	return record.NullIfEmpty(strings.Join(names, " "))
}

// MainsOf returns the Mains of a landing or freeze, given its Repo and Presumed columns. Repo was resolved through one
// alias only, as the toolkit does. If further aliases lead on from it, the last repository of that chain is presumed
// too.
func MainsOf(repo, presumed *string, repos Aliases) Mains {
	named := record.Value(repo)
	names := []string{repos.AliasChainEnd(named)}
	if presumed == nil && names[0] == named { // Nearly every line presumes nothing.
		return Mains{Named: named}
	}
	for name := range strings.FieldsSeq(record.Value(presumed)) {
		names = append(names, repos.Key(name), repos.AliasChainEnd(name))
	}
	others := lists.Where(names, func(name string) bool { return name != "" && name != named })
	return Mains{named, strings.Join(lists.WithoutRepeats(others), " ")}
}

// All returns every repository in the set, with Named first.
func (m Mains) All() []string {
	if m.presumed == "" && m.Named != "" {
		return []string{m.Named}
	}
	return strings.Fields(m.Named + " " + m.presumed)
}

// Likeliest returns Named, or else the first presumed repository of the form owner/name. It returns the empty string if
// there is neither.
func (m Mains) Likeliest() string {
	if m.Named != "" {
		return m.Named
	}
	return cmp.Or(m.Presumed()...)
}

// IsUnambiguous reports whether the set leaves no doubt: nothing is presumed, and Named is empty or has the form
// owner/name.
func (m Mains) IsUnambiguous() bool { return m.presumed == "" && (m.Named == "" || HasOwner(m.Named)) }

// Presumed returns the presumed repositories of the form owner/name. A bare word, such as kiln, is left out, since it
// counts as a repository only when it matches the repository of another line.
func (m Mains) Presumed() []string { return lists.Where(strings.Fields(m.presumed), HasOwner) }

// HasOwner reports whether a repository's name includes its owner, as in owner/name.
func HasOwner(repo string) bool { return strings.Contains(repo, "/") }

// BareName returns a repository's name without its owner.
func BareName(repo string) string { return repo[strings.LastIndex(repo, "/")+1:] }

// NameGroup is a key in a map of landings or freezes by repository. The key {"kiln", true} lists those on kiln,
// acme/kiln or any other owner's kiln. If anyOwner is false, it lists only those on exactly that name.
type NameGroup struct {
	name     string
	anyOwner bool
}

// KeysToStoreUnder returns the map keys under which to store a landing or freeze on these repositories, so that the
// keys from KeysToLookUp find it.
func (m Mains) KeysToStoreUnder() []NameGroup { return m.groups(func(string) bool { return true }) }

// KeysToLookUp returns the map keys to look up in order to find each landing or freeze that may share a repository with
// m. They must have been stored under the keys from KeysToStoreUnder.
func (m Mains) KeysToLookUp() []NameGroup {
	return m.groups(func(name string) bool { return !HasOwner(name) })
}

// groups returns two keys for each repository, such as acme/kiln: one for that exact name, and one for the bare name
// kiln, whose anyOwner is the result of withAnyOwner. It leaves out repeats.
func (m Mains) groups(withAnyOwner func(name string) bool) []NameGroup {
	groups := make([]NameGroup, 0, 2)
	for _, name := range m.All() {
		for _, group := range [...]NameGroup{{name, false}, {BareName(name), withAnyOwner(name)}} {
			if !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// CommonRepo returns a repository that is in both sets, or the empty string. A bare name such as kiln matches
// acme/kiln, and the full name is returned. The match is certain only if both sets have the same Named.
func (m Mains) CommonRepo(other Mains) (repo string, certain bool) {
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

// MayOverlap reports whether the two sets may have a repository in common.
func (m Mains) MayOverlap(other Mains) bool {
	met, _ := m.CommonRepo(other)
	return met != ""
}

// Has reports whether the set may include a repository.
func (m Mains) Has(repo string) bool { return m.MayOverlap(Mains{Named: repo}) }
