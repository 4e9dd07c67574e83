package cli

import (
	"context"
	"os"

	"lanes-index/internal/config"
	"lanes-index/internal/reconcile"
	"lanes-index/internal/store"
	"lanes-index/internal/sync"
	"lanes-index/internal/term"
)

type sourceFlag struct {
	Source string `default:"register" placeholder:"S" predictor:"source" help:"What to index: register (the default), or inventory for this workstation's worktrees."`
}

// reportIfIndexIsOff reports whether LANES_INDEX=off is set, and if so prints that the command indexed nothing.
func (a *app) reportIfIndexIsOff(command string) bool {
	if config.IndexIsOff() {
		a.out.Linef("lanes-index %s: LANES_INDEX=off - nothing indexed", command)
	}
	return config.IndexIsOff()
}

// syncRequest returns the request to index a source. It checks the configuration first, so that a refusal comes before
// any file is created.
func (a *app) syncRequest(ctx context.Context, source string) (sync.Request, error) {
	cfg, err := config.Locate().Load()
	if err == nil {
		err = store.CheckLogin(cfg, cfg.Writer)
	}
	if err != nil {
		return sync.Request{}, err
	}
	if cfg.Warning != "" {
		a.note(cfg.Warning)
	}
	return sync.NewRequest(ctx, source, a.chosenWorkspace)
}

// syncWriter returns a sync.Writer that prints outcomes to stdout, and warnings and progress to stderr.
func (a *app) syncWriter() sync.Writer {
	return sync.Writer{
		Version:  a.version,
		Progress: term.NewProgress(os.Stderr),
		Warn:     a.note,
		HandOver: func() error { return sync.Detach([]string{"sync", "--serve-marks"}) },
		Report: func(outcome sync.Outcome) {
			for _, warning := range outcome.Warnings {
				a.note(warning)
			}
			a.out.Linef("lanes-index sync: %s - %s", outcome.Subject(), outcome.Summary())
			for _, note := range outcome.Notes {
				a.out.Linef("  %s", note)
			}
			_ = a.out.Flush() // app.finish reports any failure to write.
		},
	}
}

type syncCmd struct {
	sourceFlag
	Detach     bool `help:"Run in the background, in a session of its own, and return at once."`
	ServeMarks bool `hidden:"" help:"Serve only the nudges that an interrupted sync had accepted."`
}

func (c syncCmd) Run(ctx context.Context, a *app) error {
	if a.reportIfIndexIsOff("sync") {
		return nil
	}
	if c.ServeMarks {
		writer := a.syncWriter()
		// This sync was started to finish the work of an interrupted one. If it is interrupted too, the user wants
		// every sync stopped, so it starts no further sync.
		writer.HandOver = nil
		return writer.ServeMarks(ctx)
	}
	if c.Detach {
		if err := sync.CheckSourceKind(c.Source); err != nil {
			return err
		}
		args := []string{"sync", "--source=" + c.Source}
		if a.chosenWorkspace != "" {
			args = append(args, "--workspace="+a.chosenWorkspace)
		}
		return sync.Detach(args)
	}
	req, err := a.syncRequest(ctx, c.Source)
	if err != nil {
		return err
	}
	heldLock, err := a.syncWriter().Sync(ctx, req)
	if heldLock != "" {
		a.out.Linef("lanes-index sync: another sync holds %s; it will index %s before it ends", heldLock, req.Source)
	}
	return err
}

type reconcileCmd struct {
	sourceFlag
	DryRun bool `help:"Report what differs, and create or change no file."`
	Reset  bool `help:"Accept a commit that does not descend from the indexed one, and move a corrupt SQLite file aside."`
}

func (c reconcileCmd) Run(ctx context.Context, a *app) error {
	if a.reportIfIndexIsOff("reconcile") {
		return nil
	}
	req, err := a.syncRequest(ctx, c.Source)
	if err != nil {
		return err
	}
	return reconcile.Run(ctx, a.syncWriter(), req, reconcile.Options{DryRun: c.DryRun, Reset: c.Reset}, a.out)
}
