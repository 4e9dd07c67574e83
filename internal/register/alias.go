package register

import (
	"slices"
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

// Chain returns name and every name that it leads to, each once.
func (r Renames) Chain(name string) (chain []string, cyclic bool) {
	seen := map[string]bool{}
	for more := true; more; name, more = r[Fold(name)] {
		if seen[Fold(name)] {
			return chain, true
		}
		seen[Fold(name)] = true
		chain = append(chain, name)
	}
	return chain, false
}

// Resolve returns the lane that a typed name means: the first name of its chain
// that has a row, or the chain's end.
func (r Renames) Resolve(name string, hasRow func(name string) bool) string {
	chain, _ := r.Chain(name)
	if at := slices.IndexFunc(chain, hasRow); at >= 0 {
		return chain[at]
	}
	return chain[len(chain)-1]
}

// End returns the name at which an old name's chain ends. A cycle has no end, so
// there the name with a row decides.
func (r Renames) End(name string, hasRow func(name string) bool) string {
	chain, cyclic := r.Chain(name)
	if cyclic {
		return r.Resolve(name, hasRow)
	}
	return chain[len(chain)-1]
}

// Repos maps a folded repository alias to owner/repo. The nil value has no aliases.
type Repos map[string]string

// AddFile records the aliases of a repos.tsv that no earlier file gave.
func (r Repos) AddFile(text string) {
	for line := range Lines(text, 1) {
		alias := ParseAlias(line.Clean())
		if key := Fold(alias.Old); key != "" && alias.New != "" && r[key] == "" {
			r[key] = alias.New
		}
	}
}

// Resolve follows one alias, if repo is one.
func (r Repos) Resolve(repo string) string {
	if target, ok := r[Fold(repo)]; ok {
		return target
	}
	return repo
}

// Key is equal for two spellings of one repository.
func (r Repos) Key(repo string) string { return Fold(r.Resolve(repo)) }
