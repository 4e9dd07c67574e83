package open

import (
	"context"
	"fmt"

	"lanes-index/internal/config"
	"lanes-index/internal/git"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
)

// changeDetector tells cheaply whether a read could now give a different answer from before. The caller must close it.
type changeDetector struct {
	objects *git.Objects
	probe   store.Probe
}

// fingerprint sums up the checkout's tip, its alias files and the state of the index. It stays equal for as long as
// nothing that a read depends on has been written.
type fingerprint struct {
	tip, aliases, index string
	// failed means that git or the store did not answer.
	failed bool
}

// takeFingerprint returns the current fingerprint of the checkout and, if the session uses it, of the index.
func (d *changeDetector) takeFingerprint(ctx context.Context, rs *resolvedSession) (current fingerprint) {
	if checkout := rs.index.Checkout; checkout != nil {
		tip, err := d.landedTip(ctx, rs)
		current.tip, current.aliases, current.failed = tip.ID, fmt.Sprint(checkout.AliasFiles(rs.helper)), err != nil
	}
	if rs.Index {
		contents, err := d.storeContents(ctx, rs)
		// The journal, this workstation's file of sync outcomes, is read too. A sync that finds a rewritten history
		// records that only there, and not in the store.
		journal := statedir.Dir(config.StateDir()).Journal()
		for _, s := range contents.Sources {
			current.index += fmt.Sprintln(s.Source, s.Commit, s.IndexedUTC, s.Revision, s.Current, s.RowsMissing, journal[s.Source].DivergedFrom)
		}
		// The time of the host's check is left out, since one more successful check changes no answer.
		for _, check := range contents.Checks {
			current.index += fmt.Sprintln(check.Source, check.Overdue, check.Overdue && check.Error != "")
		}
		current.failed = current.failed || err != nil
	}
	return current
}

// storeContents returns the store's provenances and checks, within indexDeadline.
func (d *changeDetector) storeContents(ctx context.Context, rs *resolvedSession) (store.Contents, error) {
	ctx, cancel := context.WithTimeout(ctx, indexDeadline)
	defer cancel()
	return d.probe.Contents(ctx, rs.index.Config)
}

// landedTip returns the tip of the landed branch. It keeps one git process running between calls, and starts another
// after a failure or if the checkout was replaced.
func (d *changeDetector) landedTip(ctx context.Context, rs *resolvedSession) (tip git.Commit, err error) {
	if d.objects != nil && d.objects.WasReplaced() {
		d.closeGit()
	}
	if d.objects == nil {
		d.objects, err = rs.openObjects(ctx)
	}
	if err == nil {
		tip, err = d.objects.Tip(rs.index.Checkout.Branch)
	}
	if err != nil {
		d.closeGit()
	}
	return tip, err
}

func (d *changeDetector) closeGit() {
	if d.objects != nil {
		d.objects.Close()
		d.objects = nil
	}
}

func (d *changeDetector) close() {
	d.closeGit()
	d.probe.Close()
}
