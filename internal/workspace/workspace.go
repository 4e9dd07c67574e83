// Package workspace finds the checkout that holds the register, and works out the register's source name, such as
// register:acme/bo-wip.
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
	// origin caches the result of Origin. It is empty unless Find had to ask git for it in order to name the source.
	origin string
}

// Repo returns the checkout as a git.Repo, on which git commands can be run.
func (w Workspace) Repo() git.Repo { return git.Repo(w.Root) }

// ErrNone is wrapped by the error that Find returns when nothing on this machine names a workspace.
var ErrNone = errors.New("no workspace found")

// Find returns the workspace at the first of these that is set: chosen, which is the value of --workspace;
// LANES_WORKSPACE_ROOT; the path in workspace.yaml; the path that the toolkit reports; and the checkout around the
// current directory.
func Find(ctx context.Context, chosen string, h helper.Helper) (Workspace, error) {
	declared, err := readWorkspaceYAML()
	if err != nil {
		return Workspace{}, err
	}
	root := cmp.Or(chosen, os.Getenv("LANES_WORKSPACE_ROOT"), declared.path)
	if root == "" {
		// The error is ignored, since the current directory may still be inside a checkout.
		root, _ = h.WorkspaceRoot(ctx)
	}
	root = cmp.Or(root, enclosingCheckout())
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
	if name, err := os.ReadFile(w.sourceNameFile()); err == nil {
		w.Source = strings.TrimSpace(string(name))
		return w, nil
	}
	url, err := w.repositoryURL(ctx, declared)
	w.Source = SourceOf(url)
	return w, err
}

// LandedBranch returns the branch on which the toolkit's writes land: LANES_BRANCH, or else main.
func LandedBranch() (string, error) {
	branch := cmp.Or(os.Getenv("LANES_BRANCH"), "main")
	if strings.ContainsAny(branch, " \t\r\n~^:?*[\\") || strings.Contains(branch, "@{") {
		return "", fault.Refused.Errorf("LANES_BRANCH=%q is not a branch name; correct or unset it", branch)
	}
	return branch, nil
}

// sourceNameFile returns the path of a file that holds the register's source name. Only a team host's clone has the
// file, because the host's list may give the register a name that its URL does not.
func (w Workspace) sourceNameFile() string {
	return filepath.Join(w.Root, ".git", "lanes-index-source")
}

// WriteSourceName saves the source name in a team host's clone. A person who gives that clone to --workspace then means
// the same register as the host does.
func (w Workspace) WriteSourceName() error {
	return os.WriteFile(w.sourceNameFile(), []byte(w.Source+"\n"), 0o600)
}

// repositoryURL returns the URL or repository name from which the register's source name is made. That is the
// repository in workspace.yaml if this is a checkout of that repository, and otherwise the URL of origin.
func (w *Workspace) repositoryURL(ctx context.Context, declared declaredWorkspace) (string, error) {
	declares := declared.repository != "" && declared.path != ""
	if declares && config.RealPath(declared.path) == config.RealPath(w.Root) {
		return declared.repository, nil
	}
	url, _, err := w.Repo().OriginURL(ctx)
	w.origin = originName(url)
	switch {
	// The checkout is a lane's separate clone of the declared repository.
	case SameRepository(url, declared.repository):
		return declared.repository, err
	case declares && url != "" && SourceOf(url) != SourceOf(declared.repository) && w.Repo().SharesRepositoryWith(ctx, git.Repo(declared.path)):
		url = declared.repository // Another worktree of the declared checkout holds the same register.
	case url == "" && config.WorkTreeAround(w.Root) == "":
		err = fault.Unread.Errorf("the workspace %s is not a git checkout; name the register's checkout with --workspace", w.Root)
	case url == "" && err == nil:
		err = fault.Unread.Errorf("the workspace %s has no origin remote, so there is no origin/%s to read; "+
			"add one with `git remote add origin URL` and fetch it", w.Root, w.Branch)
	}
	return url, err
}

// enclosingCheckout returns the work tree around the current directory if it holds a register, or else the empty
// string.
func enclosingCheckout() string {
	root := config.WorkTreeAround(".")
	if _, err := os.Stat(filepath.Join(root, register.RegisterPath)); err != nil {
		return ""
	}
	return root
}

// declaredWorkspace holds the repository and the checkout's path that workspace.yaml names.
type declaredWorkspace struct{ repository, path string }

// readWorkspaceYAML reads workspace.yaml line by line, as the toolkit does. A real YAML parser would disagree with the
// toolkit about which checkout is meant.
func readWorkspaceYAML() (declaredWorkspace, error) {
	path := filepath.Join(config.AgentsDir(), "workspace.yaml")
	text, _ := os.ReadFile(path) // The file is optional.
	if !register.IsText(string(text)) {
		return declaredWorkspace{}, fault.Unread.Errorf("%s is not UTF-8; save it as UTF-8", path)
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
	return declaredWorkspace{value("repository"), config.ExpandHome(value("path"))}, nil
}
