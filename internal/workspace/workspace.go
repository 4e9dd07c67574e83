// Package workspace finds the checkout that holds the register, and names its source.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/register"
)

// Workspace is a checkout of a register.
type Workspace struct {
	Root   string `json:"root"`
	Branch string `json:"branch"`
	Source string `json:"source"`
	// origin is empty unless git had to be asked for it in order to name the source.
	origin string
}

// Repo returns the checkout for git to read.
func (w Workspace) Repo() git.Repo { return git.Repo(w.Root) }

// ErrNone is wrapped by the error of a host on which nothing names a workspace.
var ErrNone = errors.New("no workspace found")

// Find returns the workspace; chosen is the value of --workspace, if any.
func Find(ctx context.Context, chosen string, h helper.Helper) (Workspace, error) {
	declared, err := readDeclaration()
	if err != nil {
		return Workspace{}, err
	}
	root := cmp.Or(chosen, os.Getenv("LANES_WORKSPACE_ROOT"), declared.path)
	if root == "" {
		root, _ = h.WorkspaceRoot(ctx) // optional: the current directory may still do
	}
	root = cmp.Or(root, enclosingRegister())
	if root == "" {
		return Workspace{}, fault.Unread.Errorf("%w; run this inside the checkout that holds %s, "+
			"pass --workspace DIR, or set LANES_WORKSPACE_ROOT", ErrNone, register.RegisterPath)
	}
	root, _ = filepath.Abs(config.ExpandHome(root))
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return Workspace{}, fault.Unread.Errorf("the workspace %s is not a directory; clone the register there, "+
			"or name its checkout with --workspace", root)
	}
	w := Workspace{Root: root}
	if w.Branch, err = LandedBranch(); err != nil {
		return Workspace{}, err
	}
	if name, err := os.ReadFile(w.namePath()); err == nil {
		w.Source = strings.TrimSpace(string(name))
		return w, nil
	}
	url, err := w.repositoryURL(ctx, declared)
	w.Source = SourceOf(url)
	return w, err
}

// LandedBranch is the one on which the toolkit's writes land.
func LandedBranch() (string, error) {
	branch := cmp.Or(os.Getenv("LANES_BRANCH"), "main")
	if strings.ContainsAny(branch, " \t\r\n~^:?*[\\") || strings.Contains(branch, "@{") {
		return "", fault.Refused.Errorf("LANES_BRANCH=%q is not a branch name; correct or unset it", branch)
	}
	return branch, nil
}

// namePath is a file that only a host's clone has. The host's list names that register, and its URL may not.
func (w Workspace) namePath() string { return filepath.Join(w.Root, ".git", "lanes-index-source") }

// WriteName lets a person give a host's clone to --workspace, and mean the register that the host does.
func (w Workspace) WriteName() error { return os.WriteFile(w.namePath(), []byte(w.Source+"\n"), 0o600) }

func (w *Workspace) repositoryURL(ctx context.Context, declared declaration) (string, error) {
	declares := declared.repository != "" && declared.path != ""
	if declares && config.RealPath(declared.path) == config.RealPath(w.Root) {
		return declared.repository, nil
	}
	url, _, err := w.Repo().OriginURL(ctx)
	w.origin = originName(url)
	switch {
	case SameRepository(url, declared.repository): // a lane's own clone
		return declared.repository, err
	case declares && url != "" && SourceOf(url) != SourceOf(declared.repository) && w.Repo().SharesRepositoryWith(ctx, git.Repo(declared.path)):
		url = declared.repository // another worktree of the checkout that it names is the same register
	case url == "" && config.WorkTreeAround(w.Root) == "":
		err = fault.Unread.Errorf("the workspace %s is not a git checkout; name the register's checkout with --workspace", w.Root)
	case url == "" && err == nil:
		err = fault.Unread.Errorf("the workspace %s has no origin remote, so there is no origin/%s to read; "+
			"add one with `git remote add origin URL` and fetch it", w.Root, w.Branch)
	}
	return url, err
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

// readDeclaration reads keys as the toolkit does, which is not YAML: a real parser
// would disagree with it about which checkout is meant.
func readDeclaration() (declaration, error) {
	path := filepath.Join(config.AgentsDir(), "workspace.yaml")
	text, _ := os.ReadFile(path) // optional
	if !register.IsText(string(text)) {
		return declaration{}, fault.Unread.Errorf("%s is not UTF-8; save it as UTF-8", path)
	}
	value := func(key string) string {
		for line := range register.Lines(string(text), 1) {
			if rest, ok := strings.CutPrefix(line.Clean(), key+":"); ok {
				rest, _, _ = strings.Cut(rest, "#")
				return strings.Trim(strings.TrimSpace(rest), `"'`)
			}
		}
		return ""
	}
	return declaration{value("repository"), config.ExpandHome(value("path"))}, nil
}
