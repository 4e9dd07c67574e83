package cli

import (
	"context"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/hook"
	"lanes-index/internal/workspace"
)

type hookCmd struct {
	Install hookInstallCmd `cmd:"" help:"Add a reference-transaction hook to the workspace."`
	Remove  hookRemoveCmd  `cmd:"" help:"Remove the hook that install added."`
}

type (
	hookInstallCmd struct{}
	hookRemoveCmd  struct{}
)

func (hookInstallCmd) Run(ctx context.Context, a *app) error {
	// If the configuration cannot be loaded, the hook is still installed, since the file may be mended later. Until
	// then each sync reports the error.
	if cfg, err := config.Locate().Load(); err == nil && cfg.CanOnlyRead() {
		return fault.Refused.Errorf("%s has no writer's login, so every sync that the hook started would fail; "+
			"the team's host keeps your register indexed, and you need no hook", cfg.Path)
	}
	return a.changeHook(ctx, hook.Install)
}

func (hookRemoveCmd) Run(ctx context.Context, a *app) error { return a.changeHook(ctx, hook.Remove) }

func (a *app) changeHook(ctx context.Context, change func(context.Context, workspace.Workspace) (string, error)) error {
	ws, err := a.workspace(ctx)
	if err != nil {
		return err
	}
	summary, err := change(ctx, ws)
	if err == nil {
		a.out.Linef("lanes-index hook: %s", summary)
	}
	return err
}
