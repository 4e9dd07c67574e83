package register

import (
	"cmp"
	"slices"
	"strings"
)

// Repos maps a folded repository alias to owner/repo. The nil value has no aliases.
type Repos map[string]string

// AddFile records the aliases of a repos.tsv that no earlier file gave.
func (r Repos) AddFile(text string) {
	for line := range Lines(text, 1) {
		alias := ParseAlias(line.Clean())
		key := Fold(alias.Old)
		if key != "" && alias.New != "" && r[key] == "" {
			r[key] = alias.New
		}
	}
}

// Resolve follows one alias, if repo is one.
func (r Repos) Resolve(repo string) string { return cmp.Or(r[Fold(repo)], repo) }

// Key is equal for two spellings of one repository.
func (r Repos) Key(repo string) string { return Fold(r.Resolve(repo)) }

// SpellOut is an object as the toolkit writes it, which is with its repository taken through one alias.
func (r Repos) SpellOut(object string) string {
	at := strings.IndexAny(object, "#:")
	if at <= 0 || !r.Has(object[:at]) {
		return object
	}
	return r.Resolve(object[:at]) + object[at:]
}

// mostHops bounds a chain of aliases.
const mostHops = 16

// Root follows aliases to their end, where Resolve takes one hop. It tells that a short
// name, the repository's old name and its new one are the same, so that none looks free.
func (r Repos) Root(repo string) string {
	var passed []string
	repo = Fold(repo)
	for r[repo] != "" && len(passed) < mostHops {
		if at := slices.Index(passed, repo); at >= 0 {
			return slices.Min(passed[at:])
		}
		passed = append(passed, repo)
		repo = Fold(r[repo])
	}
	return repo
}

// Has reports whether name is an alias.
func (r Repos) Has(name string) bool { return r[Fold(name)] != "" }

// FirstDifference follows a name through both sets of aliases. It returns the first alias on which they disagree, or the empty string.
func (r Repos) FirstDifference(other Repos, name string) string {
	name = Fold(name)
	for range mostHops + 1 {
		if r[name] != other[name] {
			return name
		}
		name = Fold(r[name])
	}
	return ""
}

// IsRepo reports whether text has the form owner/repo.
func IsRepo(text string) bool {
	owner, name, _ := strings.Cut(text, "/")
	return IsLaneName(owner) && IsLaneName(name)
}

// IsObject reports whether text has the form owner/repo#12 or owner/repo:openspec/changes/<name>.
func IsObject(text string) bool {
	if repo, number, found := strings.Cut(text, "#"); found && IsDigits(number) {
		return IsRepo(repo)
	}
	repo, change, found := strings.Cut(text, ":openspec/changes/")
	return found && IsRepo(repo) && change != ""
}
