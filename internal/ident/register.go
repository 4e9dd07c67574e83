// Package ident identifies registers, lanes and lines, so that the lanes and lines of several registers can be told
// apart. Each lane and line is a value that knows its register, and gets that register's label only when it is printed.
// The package does no I/O.
package ident

import (
	"cmp"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Register is one of the registers that a question is answered from. Each has a single *Register, so they compare by
// address. JSON writes a register as its Source, and omits a field tagged omitzero if only one register is read.
type Register struct {
	Source string
	// Short is the register's short name, which labels its lanes as in short/lane. It is empty when the register is
	// read alone.
	Short string
	// Member is the register whose view is being read, and is nil unless the read is a member's view. The lanes and
	// files of that register have no label.
	Member *Register
	// OwnAliases holds the repository aliases that this register's toolkit reads, and with which its rows were derived.
	OwnAliases register.Repos
	// SharedAliases holds the aliases in OwnAliases and the other registers' aliases. Objects and repositories are
	// compared through SharedAliases.
	SharedAliases register.Repos
	// UnevenAliases holds the shared aliases that some register lacks, and therefore has not applied to its rows.
	UnevenAliases register.Repos

	// Mirror means that the register has moved to the toolkit's SQL register, so the toolkit no longer writes these
	// files.
	Mirror bool
	// Local means that this is the register that the toolkit writes to when it is run where the user asked the
	// question.
	Local bool
	// Guarded means that each suggested remedy starts with a check that the toolkit would write to this register.
	Guarded bool
	// StandsInForMemberView means that the register is read alone in place of a member's view. Its incidents then keep
	// the ids that they have in that view.
	StandsInForMemberView bool
	// Origin names the git repository that the register's checkouts fetch from. It may be empty unless Guarded is set.
	Origin string
}

// Alone returns a register that is read by itself, and so has no label and only its own repository aliases.
func Alone(source string, aliases register.Repos) *Register {
	return &Register{Source: source, OwnAliases: aliases, SharedAliases: aliases}
}

// All stands for every register, in an item that covers several registers, such as a total.
var All = &Register{Source: "all", Short: "all"}

// IsZero reports whether the register is read alone, in which case encoding/json omits a field tagged omitzero.
func (r *Register) IsZero() bool { return r.Short == "" }

// MarshalText returns the register's source, which is how JSON names a register.
func (r *Register) MarshalText() ([]byte, error) { return []byte(r.Source), nil }

// IsAmongOthers reports whether the register is read as one of several, in the team's view or a member's view. It
// returns false for a nil register.
func (r *Register) IsAmongOthers() bool { return r != nil && r.Short != "" }

// Label returns the prefix, such as "dana/", of the register's lanes and files in text. It returns "" if the register
// is read alone, or is the member whose view is being read.
func (r *Register) Label() string {
	if !r.IsAmongOthers() || r == r.Member {
		return ""
	}
	return r.Short + "/"
}

// Unlabel removes this register's label from a typed name. A name with another register's label is returned unchanged,
// and so matches nothing in this register.
func (r *Register) Unlabel(typed string) string {
	if !r.IsAmongOthers() {
		return typed
	}
	if label := r.Short + "/"; len(typed) > len(label) && rules.SameName(typed[:len(label)], label) {
		return typed[len(label):]
	}
	return typed
}

// Object parses an object as it is written in a line of this register, and resolves it through the shared aliases.
func (r *Register) Object(written string) rules.Object {
	return rules.ParseObject(written, r.SharedAliases)
}

// SharedSpelling translates a repository from its spelling in this register's rows to the name that all the registers
// share. It returns nil for nil.
func (r *Register) SharedSpelling(repo *string) *string {
	if repo == nil || !r.UnevenAliases.Has(*repo) {
		return repo
	}
	return new(r.UnevenAliases.Resolve(*repo))
}

// LacksAliasOf reports whether another register has an alias for repo that this register lacks. If so, this register's
// rows treat that alias as a separate repository.
func (r *Register) LacksAliasOf(repo string) bool {
	for alias := range r.UnevenAliases {
		if !r.OwnAliases.Has(alias) && r.UnevenAliases.Key(alias) == repo {
			return true
		}
	}
	return false
}

// SharedSubject respells what a lost line is about, using the repository name that all the registers share. The subject
// is an object's key, a repository, or "<repo> main".
func (r *Register) SharedSubject(subject string) string {
	if object := r.Object(subject); object.Repo != "" {
		return object.Key
	}
	repo, _, _ := strings.Cut(subject, " ")
	return r.UnevenAliases.Key(repo) + subject[len(repo):]
}

// Registers holds the registers of one read, sorted by source. It implements rules.Aliases, to resolve a repository's
// name that a person typed.
type Registers []*Register

// Of returns the register with this source, which must be in the list.
func (rs Registers) Of(source string) *Register {
	at, _ := slices.BinarySearchFunc(rs, source, func(r *Register, source string) int { return cmp.Compare(r.Source, source) })
	return rs[at]
}

// ReposOfAlias returns the repositories that an alias stands for. There are several if the registers define the alias
// differently.
func (rs Registers) ReposOfAlias(alias string) []string {
	defining := lists.Where(rs, func(r *Register) bool { return r.SharedAliases.Has(alias) })
	return lists.Distinct(defining, func(r *Register) string { return r.SharedAliases.Key(alias) })
}

// NamesMatchingRepo returns each name under which a line about repo may be stored. For acme/kiln those are acme/kiln,
// kiln, and the aliases that lead to either. For a bare name such as kiln, which matches any owner's kiln, it returns
// nil, which means that any name may match.
func (rs Registers) NamesMatchingRepo(repo string) []string {
	if !rules.HasOwner(repo) {
		return nil
	}
	names := []string{repo, rules.BareName(repo)}
	for _, r := range rs {
		for alias := range r.SharedAliases {
			if slices.Contains(names[:2], r.SharedAliases.AliasChainEnd(alias)) && !slices.Contains(names, alias) {
				names = append(names, alias)
			}
		}
	}
	return names
}

// aliasesFor returns the shared aliases of the first register that has name as an alias. If no register does, it
// returns nil, which resolves every name to itself.
func (rs Registers) aliasesFor(name string) register.Repos {
	for _, r := range rs {
		if r.SharedAliases.Has(name) {
			return r.SharedAliases
		}
	}
	return nil
}

// Has reports whether any of the registers has name as a repository alias.
func (rs Registers) Has(name string) bool { return rs.aliasesFor(name) != nil }

// Resolve follows one alias, and returns repo unchanged if no register has it as an alias.
func (rs Registers) Resolve(repo string) string { return rs.aliasesFor(repo).Resolve(repo) }

// Key returns the result of Resolve in lower case, so that two spellings of one repository compare equal.
func (rs Registers) Key(repo string) string { return rs.aliasesFor(repo).Key(repo) }

// AliasChainEnd follows a chain of repository aliases to its end, and returns that repository's name in lower case.
func (rs Registers) AliasChainEnd(repo string) string { return rs.aliasesFor(repo).AliasChainEnd(repo) }
