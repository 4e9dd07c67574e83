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

// ToolkitRegister returns the source of the register in workspace.yaml, provided that a call of the toolkit made here would write to it.
// Without that file, it is enough that the environment names the checkout, which may be nil. Otherwise it is empty.
func ToolkitRegister(ctx context.Context, checkout *Workspace) string {
	declared, _ := readDeclaration() // A file that cannot be read declares nothing.
	isAt := func(a, b string) bool { return a != "" && b != "" && config.RealPath(a) == config.RealPath(b) }
	target, here := config.ExpandHome(cmp.Or(os.Getenv("LANES_REPO"), os.Getenv("LANES_WORKSPACE_ROOT"), declared.path)), record.Value(checkout)
	var source string
	switch {
	case isAt(cmp.Or(declared.path, target), here.Root):
		source = here.Source
	case declared.path != "" && declared.repository != "":
		source = SourceOf(declared.repository)
	}
	if source == "" || isAt(target, declared.path) || isAt(target, here.Root) && source == here.Source {
		return source
	}
	if SameRepository(Workspace{Root: target}.Origin(ctx), strings.TrimPrefix(source, record.RegisterSource)) { // It is a lane's own clone.
		return source
	}
	return ""
}
