package cli

import (
	"context"
	"os"

	"lanes-index/internal/export"
	"lanes-index/internal/fault"
	"lanes-index/internal/status"
	"lanes-index/internal/term"
)

type statusCmd struct {
	JSON bool `name:"json" help:"Print one JSON object."`
}

func (c statusCmd) Run(ctx context.Context, a *app) error {
	report, failure := status.Gather(ctx, a.chosenWorkspace)
	if !c.JSON {
		report.Print(a.out)
	} else if err := term.JSON(a.out, report); err != nil {
		return err
	}
	if failure == nil || fault.KindOf(failure) == fault.Refused {
		return failure
	}
	return exitError{code: exitFailed} // The printed report already gives the cause.
}

type exportCmd struct {
	Out       string `required:"" placeholder:"DIR" predictor:"dir" help:"An existing folder to write into."`
	Source    string `xor:"what" placeholder:"S" help:"The register to export, by any of its names. Default: the workspace's."`
	Worktrees bool   `xor:"what" help:"Export every workstation's worktrees instead. Needs no workspace."`
}

func (c exportCmd) Run(ctx context.Context, a *app) (err error) {
	if info, err := os.Stat(c.Out); err != nil || !info.IsDir() {
		return usagef("--out %s is not a directory; create it first", c.Out)
	}
	if c.Worktrees {
		err = export.Worktrees(ctx, c.Out)
	} else {
		err = export.Register(ctx, c.Out, c.Source, a.chosenWorkspace)
	}
	if err == nil || fault.KindOf(err) == fault.Refused {
		return err
	}
	return exitError{exitCannotAnswer, fault.WithKindPrefix(err)}
}
