package incident

import (
	"fmt"
	"regexp"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// guard is a command that fails unless the toolkit would write to a checkout of this register.
// It asks git for that checkout's origin, since a name in workspace.yaml says nothing of a checkout in LANES_REPO.
func guard(in *ident.Register) string {
	name := strings.TrimPrefix(in.Source, record.RegisterSource)
	paths := []string{pathOf(name)}
	switch origin := pathOf(in.Origin); {
	case origin == "" || strings.HasPrefix(origin, ".") || strings.EqualFold(origin, paths[0]): // a relative one is another from each checkout
	case strings.Contains(name, "/"):
		paths = append(paths, origin)
	default: // a name with no owner fits everybody's
		paths = []string{origin}
	}
	pattern := `(^|[/:])(` + strings.Join(lists.Map(paths, regexp.QuoteMeta), "|") + `)(\.git)?/*$`
	return fmt.Sprintf(`{ git -C "${LANES_REPO:-$(lanes-edit.sh workspace-root)}" remote get-url origin | grep -Eiq %s || { echo %s >&2; false; }; }`,
		word(pattern), word("nothing written: this is for the register "+name+", and your toolkit writes to another"))
}

// pathOf leaves out a repository's scheme and host, which differ with the way that each person reaches it.
func pathOf(repository string) string {
	if _, rest, isURL := strings.Cut(repository, "://"); isURL {
		_, repository, _ = strings.Cut(rest, "/")
	} else if host, rest, hasHost := strings.Cut(repository, ":"); hasHost && !strings.Contains(host, "/") {
		repository = rest
	}
	return strings.TrimLeft(repository, "/")
}
