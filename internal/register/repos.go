package register

import (
	"cmp"
	"slices"
	"strings"
)

// Repos maps a folded repository alias to owner/repo. The nil value has no aliases.
type Repos map[string]string

// AddFile adds the aliases in the text of a repos.tsv. An alias that is already known keeps its earlier meaning.
func (r Repos) AddFile(text string) {
	for line := range Lines(text, 1) {
		alias := ParseAlias(line.Clean())
		key := Fold(alias.Old)
		if key != "" && alias.New != "" && r[key] == "" {
			r[key] = alias.New
		}
	}
}

// Resolve returns the repository that an alias stands for, following one alias only. A name that is not an alias is
// returned unchanged.
func (r Repos) Resolve(repo string) string { return cmp.Or(r[Fold(repo)], repo) }

// Key returns the resolved repository in lower case, so that two spellings of one repository compare equal.
func (r Repos) Key(repo string) string { return Fold(r.Resolve(repo)) }

// ResolveInObject returns an object as the toolkit would write it, with its repository resolved through one alias.
func (r Repos) ResolveInObject(object string) string {
	at := strings.IndexAny(object, "#:")
	if at <= 0 || !r.Has(object[:at]) {
		return object
	}
	return r.Resolve(object[:at]) + object[at:]
}

// maxAliasHops is the most aliases that are followed in one chain.
const maxAliasHops = 16

// AliasChainEnd follows a chain of aliases to its end, and returns that name folded. Resolve, in contrast, follows only
// one alias. A repository's short name, old name and new name all give the same result, so a hold is found under any of
// them. If the aliases form a cycle, the result is the name on the cycle that sorts first.
func (r Repos) AliasChainEnd(repo string) string {
	var passed []string
	repo = Fold(repo)
	for r[repo] != "" && len(passed) < maxAliasHops {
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

// FirstDifference follows a name through both sets of aliases. It returns the first alias on which the two sets
// disagree, or the empty string if they agree.
func (r Repos) FirstDifference(other Repos, name string) string {
	name = Fold(name)
	for range maxAliasHops + 1 {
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
