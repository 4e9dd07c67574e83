package incident

import (
	"fmt"
	"regexp"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// guardCommand returns a shell command that fails unless the toolkit would write to a checkout of the given register.
// The command asks git for that checkout's origin. It cannot trust the name in workspace.yaml, since LANES_REPO may
// point the toolkit at another checkout.
func guardCommand(reg *ident.Register) string {
	name := strings.TrimPrefix(reg.Source, record.RegisterSource)
	paths := []string{repoPathOf(name)}
	switch origin := repoPathOf(reg.Origin); {
	// The name alone will do if the origin is unknown or equals the name. It must also do if the origin is a relative
	// path, which differs from checkout to checkout.
	case origin == "" || strings.HasPrefix(origin, ".") || strings.EqualFold(origin, paths[0]):
	case strings.Contains(name, "/"):
		paths = append(paths, origin)
	default: // A name with no owner would match everybody's register, so only the origin will do.
		paths = []string{origin}
	}
	pattern := `(^|[/:])(` + strings.Join(lists.Map(paths, regexp.QuoteMeta), "|") + `)(\.git)?/*$`
	return fmt.Sprintf(`{ git -C "${LANES_REPO:-$(lanes-edit.sh workspace-root)}" remote get-url origin | grep -Eiq %s || { echo %s >&2; false; }; }`,
		shellWord(pattern), shellWord("nothing written: this is for the register "+name+", and your toolkit writes to another"))
}

// repoPathOf returns a repository's address without its scheme and host, which depend on how each person reaches it.
// For git@github.com:acme/wip it returns acme/wip.
func repoPathOf(repository string) string {
	if _, rest, isURL := strings.Cut(repository, "://"); isURL {
		_, repository, _ = strings.Cut(rest, "/")
	} else if host, rest, hasHost := strings.Cut(repository, ":"); hasHost && !strings.Contains(host, "/") {
		repository = rest
	}
	return strings.TrimLeft(repository, "/")
}
