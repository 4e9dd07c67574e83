package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/helper"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/sync"
	"lanes-index/internal/workspace"
)

// This file brings the store level with one register's remote, which means that both are at the same commit.

// syncToRemoteTip fetches and syncs until the store is at the remote's tip, and returns that tip.
//
// If the store has a commit that the fetch did not bring, somebody else may have synced that commit just after the
// fetch, so the fetch is repeated. If the remote still lacks that commit, the remote's history was rewritten, which is
// an error.
func (f *follower) syncToRemoteTip(ctx context.Context) (tip string, err error) {
	const maxFetches = 4
	var missingFromRemote string
	for range maxFetches {
		select {
		case <-f.host.fetchTurn.C:
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
		if tip, err = f.clone.Update(ctx); err != nil {
			return "", err
		}
		fetchedAt := time.Now()
		indexed, isLevel, err := f.recordIfLevel(ctx, tip, fetchedAt)
		if isLevel || err != nil {
			return tip, err
		}
		switch isAhead, err := f.syncOrReclone(ctx, tip); {
		case err != nil:
			return "", err
		case isAhead && indexed == missingFromRemote && missingFromRemote != "":
			return "", f.historyRewrittenError(indexed)
		case isAhead:
			missingFromRemote = indexed
			continue
		}
		if _, isLevel, err := f.recordIfLevel(ctx, tip, fetchedAt); isLevel || err != nil {
			return tip, err
		}
	}
	return "", errors.New("the store moved under each of several fetches; the next round tries again")
}

// syncInputs returns a string of everything that a sync depends on: the tip, and the toolkit's repository aliases.
func syncInputs(tip string) string {
	return fmt.Sprint(tip, workspace.ReadAliases(workspace.ToolkitAliasPath(helper.Find())))
}

// recordIfLevel records in the store that the register was up to date at fetchedAt, if the store is at the remote's tip
// and another sync would change nothing. Either way, it returns the commit that the store has indexed.
func (f *follower) recordIfLevel(ctx context.Context, tip string, fetchedAt time.Time) (indexed string, isLevel bool, err error) {
	err = f.host.withStore(ctx, func(s *store.Store, contents store.Contents) error {
		if err := f.enrol(ctx, s, contents); err != nil {
			return err
		}
		provenance, _ := contents.Find(f.name()) // A register that the store lacks has an empty commit.
		if indexed, isLevel = provenance.Commit, provenance.Commit == tip && provenance.CheckCurrent() == nil && f.lastSyncInputs == syncInputs(tip); !isLevel {
			return nil
		}
		return s.RecordLevel(ctx, f.name(), fetchedAt, intervalsUntilOutOfTouch*f.host.Every)
	})
	return indexed, isLevel, err
}

// syncOrReclone syncs the tip. If the sync cannot read the clone, it clones again and retries. It clones only once for
// each tip, since the commit itself may be at fault.
func (f *follower) syncOrReclone(ctx context.Context, tip string) (isAhead bool, err error) {
	isAhead, err = f.sync(ctx, tip)
	if err != nil && fault.KindOf(err) == fault.Unread && f.remadeAtTip != tip {
		if tip, err = f.clone.Remake(ctx); err == nil {
			f.remadeAtTip = tip
			isAhead, err = f.sync(ctx, tip)
		}
	}
	if err == nil {
		f.remadeAtTip = ""
	}
	return isAhead, err
}

// sync indexes the clone's tip. isAhead is true if the store has a commit that the tip does not descend from.
func (f *follower) sync(ctx context.Context, tip string) (isAhead bool, err error) {
	checkout := workspace.Workspace{Root: f.clone.Dir, Branch: f.clone.Branch, Source: f.name()}
	if err := checkout.WriteSourceName(); err != nil {
		return false, err
	}
	currentInputs := syncInputs(tip)
	// The request has no Helper, so the sync never runs the toolkit.
	request := sync.Request{Source: checkout.Source, Workspace: checkout, Config: f.host.Config, ToolkitAliases: workspace.ToolkitAliasPath(helper.Find())}
	task := sync.Task{
		Request: request,
		Run: func(ctx context.Context, options sync.Options) (outcome sync.Outcome, err error) {
			outcome.Source = request.Source
			err = fault.CatchPanic(func() (err error) {
				outcome, err = sync.Run(ctx, request, options)
				return err
			})
			return outcome, err
		},
		Report: func(outcome sync.Outcome) {
			if isAhead = outcome.Declined != ""; outcome.Wrote {
				f.host.Writer.Report(outcome)
			}
		},
	}
	err = withSemaphore(ctx, f.host.syncTurn, func() error { return f.host.Writer.RunWhenFree(ctx, task) })
	if sync.IsDivergence(err) {
		return true, nil
	}
	if err == nil && !isAhead {
		f.lastSyncInputs = currentInputs
	}
	return isAhead, err
}

var errHistoryRewritten = errors.New("its history was rewritten")

// historyRewrittenError returns the error for a remote whose history was rewritten. The error gives the command that
// accepts the new history, with its environment variables, so that the host's user can run it in any shell.
func (f *follower) historyRewrittenError(indexed string) error {
	var words []string
	for _, name := range []string{"LANES_INDEX_CONFIG", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "LANES_BRANCH"} {
		if value := os.Getenv(name); name == "LANES_INDEX_CONFIG" && value != "" {
			words = append(words, name+"="+quote.Shell(f.host.Config.Path))
		} else if value != "" {
			words = append(words, name+"="+quote.Shell(value))
		}
	}
	command := strings.Join(append(words, "lanes-index reconcile --reset --workspace", quote.Shell(f.clone.Dir)), " ")
	return fmt.Errorf("%w: the remote's %s does not have the indexed register@%s. If the new history is right, run as the host's user: `%s`",
		errHistoryRewritten, f.clone.Branch, record.ShortSHA(indexed), command)
}
