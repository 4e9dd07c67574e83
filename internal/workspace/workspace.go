// Package workspace finds the checkout that holds the register, and names its source.
package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Workspace is a checkout of a register.
type Workspace struct {
	Root   string `json:"root"`
	Branch string `json:"branch"`
	Source string `json:"source"`
}

// Repo returns the checkout for git to read.
func (w Workspace) Repo() git.Repo { return git.Repo(w.Root) }

// Find returns the workspace; chosen is the value of --workspace, if any.
func Find(ctx context.Context, chosen string, h helper.Helper) (Workspace, error) {
	declared := readDeclaration()
	root := cmp.Or(chosen, os.Getenv("LANES_WORKSPACE_ROOT"), declared.path)
	if root == "" {
		root, _ = h.WorkspaceRoot(ctx) // optional: the current directory may still do
	}
	if root = cmp.Or(root, enclosingRegister()); root == "" {
		return Workspace{}, fault.Unread.Errorf("no workspace found; run this inside the checkout that holds %s, "+
			"pass --workspace DIR, or set LANES_WORKSPACE_ROOT", register.RegisterPath)
	}
	root, _ = filepath.Abs(config.ExpandHome(root))
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return Workspace{}, fault.Unread.Errorf("the workspace %s is not a directory; clone the register there, "+
			"or name its checkout with --workspace", root)
	}
	w := Workspace{Root: root, Branch: cmp.Or(os.Getenv("LANES_BRANCH"), "main")}
	if strings.ContainsAny(w.Branch, " \t\r\n~^:?*[\\") || strings.Contains(w.Branch, "@{") {
		return Workspace{}, fault.Refused.Errorf("LANES_BRANCH=%q is not a branch name; correct or unset it", w.Branch)
	}
	name, err := w.repositoryName(ctx, declared)
	w.Source = record.ID(record.RegisterSource + register.Sanitize(name))
	return w, err
}

func (w Workspace) repositoryName(ctx context.Context, declared declaration) (string, error) {
	if declared.repository != "" && declared.path != "" && config.RealPath(declared.path) == config.RealPath(w.Root) {
		name, _ := git.RepositoryName(declared.repository)
		return name, nil
	}
	name, _, err := w.Repo().Origin(ctx)
	if err != nil || name != "" {
		return name, err
	}
	if config.WorkTreeAround(w.Root) == "" {
		return "", fault.Unread.Errorf("the workspace %s is not a git checkout; name the register's checkout with --workspace", w.Root)
	}
	return "", fault.Unread.Errorf("the workspace %s has no origin remote, so there is no origin/%s to read; "+
		"add one with `git remote add origin URL` and fetch it", w.Root, w.Branch)
}

func enclosingRegister() string {
	root := config.WorkTreeAround(".")
	if _, err := os.Stat(filepath.Join(root, register.RegisterPath)); err != nil {
		return ""
	}
	return root
}

// declaration is what workspace.yaml says.
type declaration struct{ repository, path string }

// readDeclaration reads keys as the shell does, which is not YAML: a real parser
// would disagree with it about which checkout is meant.
func readDeclaration() declaration {
	text, _ := os.ReadFile(filepath.Join(config.AgentsDir(), "workspace.yaml")) // optional
	value := func(key string) string {
		for line := range register.Lines(string(text), 1) {
			if rest, ok := strings.CutPrefix(line.Clean(), key+":"); ok {
				rest, _, _ = strings.Cut(rest, "#")
				return strings.Trim(strings.TrimSpace(rest), `"'`)
			}
		}
		return ""
	}
	return declaration{value("repository"), config.ExpandHome(value("path"))}
}

// Repos reads the repository aliases, which are not indexed. Every file is optional.
func (w Workspace) Repos(h helper.Helper) register.Repos {
	paths := []string{cmp.Or(os.Getenv("LANES_REPOS_TSV"), filepath.Join(w.Root, "lanes", "repos.tsv"))}
	if h != "" {
		for _, script := range []string{string(h), config.RealPath(string(h))} {
			paths = append(paths, filepath.Join(filepath.Dir(script), "repos.tsv"))
		}
	}
	repos := register.Repos{}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		repos.AddFile(string(text))
	}
	return repos
}
