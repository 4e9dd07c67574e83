package cli

import (
	"context"

	"lanes-index/internal/config"
	"lanes-index/internal/quote"
	"lanes-index/internal/sync"
)

type forgetCmd struct {
	Source string `arg:"" help:"A register, by any of its names, or inventory:<Workstation>, as status names it."`
	DryRun bool   `help:"Say what would be removed, and remove nothing."`
}

func (c forgetCmd) Run(ctx context.Context, a *app) error {
	cfg, err := config.Locate().Load()
	if err != nil {
		return err
	}
	plan, err := sync.PlanForget(ctx, cfg, c.Source)
	if err == nil && !c.DryRun {
		err = a.syncWriter().Forget(ctx, cfg, plan.Source)
	}
	if err != nil {
		return err
	}
	a.out.Linef("lanes-index forget: %s (%s)", plan.Source, cfg.Store)
	if plan.Register != "" {
		a.out.Linef("  it belongs to %s", plan.Register)
	}
	for _, inventory := range plan.Inventories {
		a.note("its inventory stays until `lanes-index forget " + quote.Shell(inventory) + "`")
	}
	var total int64
	for _, count := range plan.Counts {
		a.out.Linef("  %-20s %d", count.TableName, count.RowCount)
		total += count.RowCount
	}
	if c.DryRun {
		a.out.Linef("total: %d to remove - nothing written (--dry-run)", total)
	} else {
		a.out.Linef("total: %d removed", total)
	}
	return nil
}
