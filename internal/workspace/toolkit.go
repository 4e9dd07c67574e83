package workspace

import (
	"cmp"
	"context"
	"os"

	"lanes-index/internal/config"
	"lanes-index/internal/git"
	"lanes-index/internal/register"
)

// Origin names the repository that the checkout fetches from, without credentials. It is empty if git cannot say.
// It differs from Source where workspace.yaml gives the register another name.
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

// ToolkitWritesTo reports whether a register is the one in workspace.yaml, and the one that a call of the toolkit made
// here would write to. Without that file, it is enough that the environment names its checkout, which may be nil.
func ToolkitWritesTo(source string, checkout *Workspace) bool {
	declared, _ := readDeclaration() // one that cannot be read declares nothing
	isAt := func(a, b string) bool { return a != "" && b != "" && config.RealPath(a) == config.RealPath(b) }
	var root string
	if checkout != nil {
		root = checkout.Root
	}
	target := config.ExpandHome(cmp.Or(os.Getenv("LANES_REPO"), os.Getenv("LANES_WORKSPACE_ROOT"), declared.path))
	isDeclared := isAt(declared.path, root) || declared.repository != "" && SourceOf(declared.repository) == source
	if declared.path == "" {
		return isAt(target, root)
	}
	return isDeclared && (isAt(target, declared.path) || isAt(target, root))
}
