package workspace

import (
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// This file says when two names are those of one register.

// SourceOf names the source of the register in a repository, which may be given by its URL.
func SourceOf(repository string) string {
	name, _ := git.RepositoryName(repository)
	return record.ID(record.RegisterSource + register.Sanitize(name))
}

// SameRepository reports whether two URLs or names end in one owner and name, whatever their case, host or ssh alias.
func SameRepository(a, b string) bool {
	return ownerAndName(a) != "" && ownerAndName(a) == ownerAndName(b)
}

func ownerAndName(repository string) string {
	name, _ := git.RepositoryName(repository)
	parts := strings.FieldsFunc(register.Fold(name), func(r rune) bool { return r == '/' || r == ':' })
	if len(parts) < 2 {
		return ""
	}
	return strings.TrimSuffix(strings.Join(parts[len(parts)-2:], "/"), ".git")
}

// address is what a register's name says of its repository, without scheme, user, port, case and a final .git.
// The host is empty for an owner/name, and for a folder.
type address struct{ host, path string }

func addressOf(source string) (a address) {
	name := register.Fold(strings.TrimPrefix(source, record.RegisterSource))
	if _, rest, isURL := strings.Cut(name, "://"); isURL {
		a.host, a.path, _ = strings.Cut(rest, "/")
		a.path = "/" + a.path
	} else if host, path, hasHost := strings.Cut(name, ":"); hasHost && !strings.Contains(host, "/") {
		a.host, a.path = host, path
	} else {
		a.path = name
	}
	a.host, _, _ = strings.Cut(a.host[strings.LastIndex(a.host, "@")+1:], ":")
	if a.path = strings.TrimSuffix(strings.TrimRight(a.path, "/"), ".git"); a.host != "" {
		a.path = strings.TrimLeft(a.path, "/")
	}
	return a
}

// endsIn reports whether the last parts of its path are those of a name.
func (a address) endsIn(name string) bool { return strings.HasSuffix("/"+a.path, "/"+name) }

// isURLOf reports whether it has a host, and a path that ends in an owner/name.
func (a address) isURLOf(name address) bool {
	return a.host != "" && name.host == "" && strings.Count(name.path, "/") == 1 && a.endsIn(name.path)
}

// SameURL reports whether two URLs are of one repository.
func SameURL(a, b string) bool { return addressOf(a) == addressOf(b) }

// SameRegister reports whether two sources are one repository's: they are alike but for the way that it is reached,
// or one is an owner/name and the other a URL that ends so.
func SameRegister(a, b string) bool {
	if !strings.HasPrefix(a, record.RegisterSource) || !strings.HasPrefix(b, record.RegisterSource) {
		return false
	}
	first, second := addressOf(a), addressOf(b)
	return first == second || first.isURLOf(second) || second.isURLOf(first)
}

// StoredName returns the name under which some sources have a register, since it keeps the one of whoever indexed it first.
// It is the register's own name if they lack it, or if that fits the registers of two hosts.
func StoredName(source string, stored []string) string {
	if alike := NamedBy(source, stored); len(alike) == 1 {
		return alike[0]
	}
	return source
}

// NamedBy returns those of some sources that a typed name fits. It may be a source, a repository, or a short name such as bo-wip.
func NamedBy(typed string, sources []string) []string {
	name, isSource := strings.CutPrefix(typed, record.RegisterSource)
	source := SourceOf(name)
	if slices.Contains(sources, source) {
		return []string{source}
	}
	alike := lists.Where(sources, func(other string) bool { return SameRegister(source, other) })
	if len(alike) > 0 || isSource {
		return alike
	}
	return lists.Where(sources, func(other string) bool {
		return strings.HasPrefix(other, record.RegisterSource) && addressOf(other).endsIn(register.Fold(name))
	})
}

// MayNameRegister is false for what names a source of another kind, such as inventory or ledger:Heron.
func MayNameRegister(typed string) bool {
	kind, _, _ := strings.Cut(typed, ":")
	return !slices.Contains([]string{"", "inventory", "ledger"}, kind)
}

// ErrSeveral is the error for a typed name that fits several registers.
func ErrSeveral(typed string, fitting []string) error {
	return fault.BadInput.Errorf("%s fits several registers; type one of %s", typed, strings.Join(fitting, ", "))
}
