// Package ident names registers, lanes and lines so that those of several registers can be told apart.
// Each is a value that knows its register, and gets a label only when it is printed. It does no I/O.
package ident

import (
	"cmp"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Register is one of those that a read covers. A read has one value for each, so they compare by address.
// In JSON it is its source, and a field tagged omitzero leaves it out where it is read alone.
type Register struct {
	Source string
	// Short is its label among others, as in short/lane. It is empty when it is read alone.
	Short string
	// Member is the register for which it is read, if the read is a member's view. The member's own lanes and files have no label.
	Member *Register
	// Own has the aliases that its toolkit reads, and with which its rows were derived.
	Own register.Repos
	// Shared adds the other registers' aliases. Objects and repositories compare through it.
	Shared register.Repos
	// Uneven has those of the shared aliases that some register lacks, and so has not applied to its rows.
	Uneven register.Repos

	// Mirror means that it has moved to the toolkit's SQL register, so that the toolkit writes these files no more.
	Mirror bool
	// Local means that a call of the toolkit, made where the answer is read, writes to it.
	Local bool
	// Guarded means that each remedy first checks which register the toolkit would write to.
	Guarded bool
	// AmongUnread means that it is read alone in place of a member's view, so its incidents keep the ids that they have there.
	AmongUnread bool
	// Origin names the repository that its checkouts fetch from. It may be empty unless the register is Guarded.
	Origin string
}

// Alone is a register that is read by itself.
func Alone(source string, aliases register.Repos) *Register {
	return &Register{Source: source, Own: aliases, Shared: aliases}
}

// All stands for every register, in an item that adds them up.
var All = &Register{Source: "all", Short: "all"}

// IsZero is for encoding/json.
func (r *Register) IsZero() bool { return r.Short == "" }

// MarshalText is for encoding/json.
func (r *Register) MarshalText() ([]byte, error) { return []byte(r.Source), nil }

// IsAmongOthers reports whether it is read as one of several, in the team's view or a member's.
func (r *Register) IsAmongOthers() bool { return r != nil && r.Short != "" }

// Label is what stands before its lanes and files in text.
func (r *Register) Label() string {
	if !r.IsAmongOthers() || r == r.Member {
		return ""
	}
	return r.Short + "/"
}

// Unlabel takes its own label off a typed name. A name with another's label stays as it is, and is unknown here.
func (r *Register) Unlabel(typed string) string {
	if !r.IsAmongOthers() {
		return typed
	}
	if label := r.Short + "/"; len(typed) > len(label) && rules.SameName(typed[:len(label)], label) {
		return typed[len(label):]
	}
	return typed
}

// Object reads one as a line of this register spells it.
func (r *Register) Object(written string) rules.Object { return rules.ParseObject(written, r.Shared) }

// SharedSpelling takes a repository, as its rows spell it, to the name that it has among all the registers.
func (r *Register) SharedSpelling(repo *string) *string {
	if repo == nil || !r.Uneven.Has(*repo) {
		return repo
	}
	return new(r.Uneven.Resolve(*repo))
}

// LacksAliasOf reports whether another register has a name for a repository that this one's rules took for a different one.
func (r *Register) LacksAliasOf(repo string) bool {
	for alias := range r.Uneven {
		if !r.Own.Has(alias) && r.Uneven.Key(alias) == repo {
			return true
		}
	}
	return false
}

// SharedSubject is SharedSpelling for what a lost line names: an object's key, a repository, or a repository's main.
func (r *Register) SharedSubject(subject string) string {
	if object := r.Object(subject); object.Repo != "" {
		return object.Key
	}
	repo, _, _ := strings.Cut(subject, " ")
	return r.Uneven.Key(repo) + subject[len(repo):]
}

// Registers are those of one read, by source. As rules.Aliases, they resolve a name that a person typed.
type Registers []*Register

// Of is the register of a row.
func (rs Registers) Of(source string) *Register {
	at, _ := slices.BinarySearchFunc(rs, source, func(r *Register, source string) int { return cmp.Compare(r.Source, source) })
	return rs[at]
}

// Meanings lists the repositories that an alias stands for. It has several if the registers define it differently.
func (rs Registers) Meanings(alias string) []string {
	defining := lists.Where(rs, func(r *Register) bool { return r.Shared.Has(alias) })
	return lists.Distinct(defining, func(r *Register) string { return r.Shared.Key(alias) })
}

// NamesMeeting returns each name that the rules may have read in a line which is on a repository: its own, its bare name,
// and the aliases that lead to either. It is nil, which is any, for a name that has no owner, since that meets every owner's.
func (rs Registers) NamesMeeting(repo string) []string {
	if !rules.HasOwner(repo) {
		return nil
	}
	names := []string{repo, rules.BareName(repo)}
	for _, r := range rs {
		for alias := range r.Shared {
			if slices.Contains(names[:2], r.Shared.Root(alias)) && !slices.Contains(names, alias) {
				names = append(names, alias)
			}
		}
	}
	return names
}

// aliasesFor is nil, which leaves a name as it is, unless one of them knows it.
func (rs Registers) aliasesFor(name string) register.Repos {
	for _, r := range rs {
		if r.Shared.Has(name) {
			return r.Shared
		}
	}
	return nil
}

// Has implements rules.Aliases.
func (rs Registers) Has(name string) bool { return rs.aliasesFor(name) != nil }

// Resolve implements rules.Aliases.
func (rs Registers) Resolve(repo string) string { return rs.aliasesFor(repo).Resolve(repo) }

// Key implements rules.Aliases.
func (rs Registers) Key(repo string) string { return rs.aliasesFor(repo).Key(repo) }

// Root implements rules.Aliases.
func (rs Registers) Root(repo string) string { return rs.aliasesFor(repo).Root(repo) }
