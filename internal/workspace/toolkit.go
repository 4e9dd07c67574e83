package workspace

import (
	"cmp"
	"context"
	"os"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Origin returns the name of the repository that the checkout fetches from, without credentials, or the empty string if
// git cannot say. It differs from Source if workspace.yaml gives the register another name.
func (w Workspace) Origin(ctx context.Context) string {
	if w.origin != "" {
		return w.origin
	}
	url, _, _ := w.Repo().OriginURL(ctx)
	return originName(url)
}

func originName(url string) string {
	name, _ := git.RepositoryName(url)
	return register.Sanitize(name)
}

// ToolkitRegister returns the source name of the register that the toolkit would write to if it were run here, or the
// empty string if that is not known. That is the register in workspace.yaml, unless LANES_REPO or LANES_WORKSPACE_ROOT
// points at another repository. Without workspace.yaml, it is the register of checkout, provided that one of those
// variables points at checkout. The checkout may be nil.
func ToolkitRegister(ctx context.Context, checkout *Workspace) string {
	declared, _ := readWorkspaceYAML() // A file that cannot be read declares nothing.
	samePath := func(a, b string) bool { return a != "" && b != "" && config.RealPath(a) == config.RealPath(b) }
	target, here := config.ExpandHome(cmp.Or(os.Getenv("LANES_REPO"), os.Getenv("LANES_WORKSPACE_ROOT"), declared.path)), record.Value(checkout)
	var source string
	switch {
	case samePath(cmp.Or(declared.path, target), here.Root):
		source = here.Source
	case declared.path != "" && declared.repository != "":
		source = SourceOf(declared.repository)
	}
	if source == "" || samePath(target, declared.path) || samePath(target, here.Root) && source == here.Source {
		return source
	}
	// The toolkit may write through a lane's separate clone of the same register.
	if SameRepository(Workspace{Root: target}.Origin(ctx), strings.TrimPrefix(source, record.RegisterSource)) {
		return source
	}
	return ""
}
