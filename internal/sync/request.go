package sync

import (
	"context"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/record"
	"lanes-index/internal/workspace"
)

// ThisInventory is the source of a Request before the toolkit has named the workstation.
const ThisInventory = "inventory"

// Request names a source and all that is needed to index it. It is also the mark
// that a sync leaves, so it must mean the same to another process.
type Request struct {
	Source    string              `json:"source"`
	Workspace workspace.Workspace `json:"workspace"`
	Helper    helper.Helper       `json:"helper"`
	Config    config.Location     `json:"config"`
	// These two stand in for the environment of the process that was asked.
	ToolkitAliases string `json:"toolkit_aliases,omitempty"`
	NoGitHub       bool   `json:"no_github,omitempty"`
}

// IsInventory tells the two kinds of source apart.
func (r Request) IsInventory() bool { return strings.HasPrefix(r.Source, ThisInventory) }

// NewRequest resolves the value of --source. It refuses any that is not this workstation's to write.
func NewRequest(ctx context.Context, source, chosenWorkspace string) (req Request, err error) {
	if err := CheckSourceKind(source); err != nil {
		return req, err
	}
	req = Request{Source: source, Helper: helper.Find(), Config: config.Locate()}
	req.NoGitHub = req.IsInventory() && helper.GitHubForbidden()
	req.Workspace, err = workspace.Find(ctx, chosenWorkspace, req.Helper)
	if err != nil && req.IsInventory() && chosenWorkspace == "" { // it only says whose the inventory is
		req.Workspace, err = workspace.Workspace{}, nil
	}
	switch {
	case source == ThisInventory || err != nil:
		return req, err
	case req.IsInventory():
		req.Source, err = inventorySource(ctx, req.Helper)
		if strings.EqualFold(source, inventoryOf(req.Source, req.Workspace.Source)) {
			return req, err
		}
	default:
		req.Source, req.ToolkitAliases = req.Workspace.Source, workspace.ToolkitAliasPath(req.Helper)
	}
	if err == nil && source != "register" && !strings.EqualFold(source, req.Source) && !workspace.SameRegister(source, req.Source) {
		err = foreign(source, "; this workstation's is "+req.Source)
	}
	return req, err
}

// CheckSourceKind refuses, without starting anything, a source that can never be ours.
func CheckSourceKind(source string) error {
	kind, _, _ := strings.Cut(source, ":")
	if kind != "register" && kind != ThisInventory {
		return foreign(source, "")
	}
	return nil
}

func foreign(source, ours string) error {
	kind, name, ok := strings.Cut(source, ":")
	if ok && strings.Contains(name, "@") {
		name, _ = git.RepositoryName(name) // a pasted remote URL may hold a token
		source = kind + ":" + name
	}
	return fault.Refused.Errorf("%s is not this workstation's to write%s; use --source register or --source inventory", source, ours)
}

func inventorySource(ctx context.Context, h helper.Helper) (string, error) {
	workstation, err := h.Workstation(ctx)
	if err != nil {
		return ThisInventory, err
	}
	return record.ID(record.InventorySource + workstation), nil
}
