package open

import (
	"context"
	"fmt"

	"lanes-index/internal/config"
	"lanes-index/internal/git"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
)

// pulse tells cheaply whether a read could answer otherwise than it did. The caller must close it.
type pulse struct {
	objects *git.Objects
	probe   store.Probe
}

// beat has the same value for as long as nothing that a read depends on has been written.
type beat struct {
	tip, aliases, index string
	// failed means that something did not answer.
	failed bool
}

func (l *pulse) take(ctx context.Context, p *place) (b beat) {
	if checkout := p.index.Checkout; checkout != nil {
		tip, err := l.tip(ctx, p)
		b.tip, b.aliases, b.failed = tip.ID, fmt.Sprint(checkout.AliasFiles(p.helper)), err != nil
	}
	if p.Index {
		contents, err := l.contents(ctx, p)
		journal := statedir.Dir(config.StateDir()).Journal() // a sync that finds a divergence writes only this
		for _, s := range contents.Sources {
			b.index += fmt.Sprintln(s.Source, s.Commit, s.IndexedUTC, s.Revision, s.Current, s.RowsMissing, journal[s.Source].DivergedFrom)
		}
		for _, check := range contents.Checks { // A good check that follows another changes no answer.
			b.index += fmt.Sprintln(check.Source, check.Overdue, check.Overdue && check.Error != "")
		}
		b.failed = b.failed || err != nil
	}
	return b
}

func (l *pulse) contents(ctx context.Context, p *place) (store.Contents, error) {
	ctx, cancel := context.WithTimeout(ctx, indexDeadline)
	defer cancel()
	return l.probe.Contents(ctx, p.index.Config)
}

// tip asks a git that is running already.
func (l *pulse) tip(ctx context.Context, p *place) (tip git.Commit, err error) {
	if l.objects != nil && l.objects.WasReplaced() {
		l.endGit()
	}
	if l.objects == nil {
		l.objects, err = p.objects(ctx)
	}
	if err == nil {
		tip, err = l.objects.Tip(p.index.Checkout.Branch)
	}
	if err != nil {
		l.endGit()
	}
	return tip, err
}

func (l *pulse) endGit() {
	if l.objects != nil {
		l.objects.Close()
		l.objects = nil
	}
}

func (l *pulse) close() {
	l.endGit()
	l.probe.Close()
}
