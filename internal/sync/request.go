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

// ThisInventory is the value of Request.Source for this workstation's inventory, until the toolkit has given the
// workstation's name.
const ThisInventory = "inventory"

// Request names a source and holds all that is needed to index it. A sync that finds the lock held saves its Request as
// a mark, so a Request must mean the same to another process.
type Request struct {
	Source    string              `json:"source"`
	Workspace workspace.Workspace `json:"workspace"`
	Helper    helper.Helper       `json:"helper"`
	Config    config.Location     `json:"config"`
	// ToolkitAliases is the path of the toolkit's repository aliases, and NoGitHub forbids calling gh. Both come from
	// the environment of the requesting process, which the lock's holder may not share.
	ToolkitAliases string `json:"toolkit_aliases,omitempty"`
	NoGitHub       bool   `json:"no_github,omitempty"`
}

// IsInventory reports whether the request is for an inventory rather than a register.
func (r Request) IsInventory() bool { return strings.HasPrefix(r.Source, ThisInventory) }

// NewRequest makes a request from the value of --source. It refuses a source that this workstation may not write.
func NewRequest(ctx context.Context, source, chosenWorkspace string) (req Request, err error) {
	if err := CheckSourceKind(source); err != nil {
		return req, err
	}
	req = Request{Source: source, Helper: helper.Find(), Config: config.Locate()}
	req.NoGitHub = req.IsInventory() && helper.GitHubForbidden()
	req.Workspace, err = workspace.Find(ctx, chosenWorkspace, req.Helper)
	// An inventory can be synced without a workspace, which only says whose inventory it is.
	if err != nil && req.IsInventory() && chosenWorkspace == "" {
		req.Workspace, err = workspace.Workspace{}, nil
	}
	switch {
	case source == ThisInventory || err != nil:
		return req, err
	case req.IsInventory():
		req.Source, err = inventorySource(ctx, req.Helper)
		if strings.EqualFold(source, qualifiedInventoryName(req.Source, req.Workspace.Source)) {
			return req, err
		}
	default:
		req.Source, req.ToolkitAliases = req.Workspace.Source, workspace.ToolkitAliasPath(req.Helper)
	}
	if err == nil && source != "register" && !strings.EqualFold(source, req.Source) && !workspace.SameRegister(source, req.Source) {
		err = foreignSourceError(source, "; this workstation's is "+req.Source)
	}
	return req, err
}

// CheckSourceKind refuses a source that is neither a register nor an inventory. It starts no process.
func CheckSourceKind(source string) error {
	kind, _, _ := strings.Cut(source, ":")
	if kind != "register" && kind != ThisInventory {
		return foreignSourceError(source, "")
	}
	return nil
}

// foreignSourceError returns the refusal of a source that this workstation may not write. hint is added to the message.
func foreignSourceError(source, hint string) error {
	kind, name, ok := strings.Cut(source, ":")
	if ok && strings.Contains(name, "@") {
		// A pasted remote URL may contain a token, which must not be printed.
		name, _ = git.RepositoryName(name)
		source = kind + ":" + name
	}
	return fault.Refused.Errorf("%s is not this workstation's to write%s; use --source register or --source inventory", source, hint)
}

// inventorySource asks the toolkit for this workstation's name, and returns the source name of its inventory.
func inventorySource(ctx context.Context, h helper.Helper) (string, error) {
	workstation, err := h.Workstation(ctx)
	if err != nil {
		return ThisInventory, err
	}
	return record.ID(record.InventorySource + workstation), nil
}
