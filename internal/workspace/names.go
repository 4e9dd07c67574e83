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

// This file decides when two names refer to the same register.

// SourceOf returns the source name, such as register:acme/bo-wip, of the register in a repository. The repository may
// be given by its name or its URL.
func SourceOf(repository string) string {
	name, _ := git.RepositoryName(repository)
	return record.ID(record.RegisterSource + register.Sanitize(name))
}

// SameRepository reports whether two URLs or names end in the same owner/name, whatever their case, host or ssh alias.
func SameRepository(a, b string) bool {
	return ownerAndName(a) != "" && ownerAndName(a) == ownerAndName(b)
}

// ownerAndName returns the last two parts of a repository's URL or name in lower case, such as acme/bo-wip. It returns
// the empty string if there are fewer than two parts.
func ownerAndName(repository string) string {
	name, _ := git.RepositoryName(repository)
	parts := strings.FieldsFunc(register.Fold(name), func(r rune) bool { return r == '/' || r == ':' })
	if len(parts) < 2 {
		return ""
	}
	return strings.TrimSuffix(strings.Join(parts[len(parts)-2:], "/"), ".git")
}

// repoAddress is the host and path of a register's repository, in lower case, without the scheme, user, port or final
// .git. The host is empty for a plain owner/name, and for a folder.
type repoAddress struct{ host, path string }

func addressOf(source string) (a repoAddress) {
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

// endsIn reports whether the address's path ends in name, counting only whole parts of the path. So acme/bo-wip ends in
// bo-wip, but not in wip.
func (a repoAddress) endsIn(name string) bool { return strings.HasSuffix("/"+a.path, "/"+name) }

// isURLOf reports whether a is a URL for the repository that name gives as a plain owner/name, as
// https://example.com/acme/bo-wip is for acme/bo-wip.
func (a repoAddress) isURLOf(name repoAddress) bool {
	return a.host != "" && name.host == "" && strings.Count(name.path, "/") == 1 && a.endsIn(name.path)
}

// SameURL reports whether two URLs have the same host and path, and so refer to the same repository.
func SameURL(a, b string) bool { return addressOf(a) == addressOf(b) }

// SameRegister reports whether two source names refer to the same repository. They do if they have the same host and
// path, as the ssh and https URLs of one repository have. They also do if one is a plain name, such as acme/bo-wip, and
// the other is a URL that ends in that name.
func SameRegister(a, b string) bool {
	if !strings.HasPrefix(a, record.RegisterSource) || !strings.HasPrefix(b, record.RegisterSource) {
		return false
	}
	first, second := addressOf(a), addressOf(b)
	return first == second || first.isURLOf(second) || second.isURLOf(first)
}

// StoredName returns the name in stored that refers to the same register as source, since a store keeps the name used
// by whoever indexed the register first. It returns source itself if no stored name fits, or if several do.
func StoredName(source string, stored []string) string {
	if alike := SourcesNamedBy(source, stored); len(alike) == 1 {
		return alike[0]
	}
	return source
}

// SourcesNamedBy returns the sources that a name typed by the user could mean. The name may be a source, such as
// register:acme/bo-wip, a repository's name or URL, or a short name such as bo-wip.
func SourcesNamedBy(typed string, sources []string) []string {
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

// MayNameRegister reports whether a typed name could be a register's. It is false for the empty name, and for a source
// of another kind, such as inventory or ledger:Heron.
func MayNameRegister(typed string) bool {
	kind, _, _ := strings.Cut(typed, ":")
	return !slices.Contains([]string{"", "inventory", "ledger"}, kind)
}

// SeveralRegistersError returns the error for a typed name that fits several registers.
func SeveralRegistersError(typed string, fitting []string) error {
	return fault.BadInput.Errorf("%s fits several registers; type one of %s", typed, strings.Join(fitting, ", "))
}
