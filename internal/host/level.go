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

// This file makes the store level with one register's remote.

// level returns the tip at which the store and the remote both stood. A store that is ahead of what was fetched may only have
// been nudged since, so it fetches again. If the remote still lacks a commit that the store had before that, history was rewritten.
func (f *follower) level(ctx context.Context) (tip string, err error) {
	const mostFetches = 4
	var lacked string
	for range mostFetches {
		select {
		case <-f.host.fetchTurn.C:
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
		if tip, err = f.clone.Update(ctx); err != nil {
			return "", err
		}
		fetched := time.Now()
		indexed, isLevel, err := f.recordIfLevel(ctx, tip, fetched)
		if isLevel || err != nil {
			return tip, err
		}
		switch isAhead, err := f.syncMending(ctx, tip); {
		case err != nil:
			return "", err
		case isAhead && indexed == lacked && lacked != "":
			return "", f.rewritten(indexed)
		case isAhead:
			lacked = indexed
			continue
		}
		if _, isLevel, err := f.recordIfLevel(ctx, tip, fetched); isLevel || err != nil {
			return tip, err
		}
	}
	return "", errors.New("the store moved under each of several fetches; the next round tries again")
}

// inputs is all that a sync of a tip goes by.
func inputs(tip string) string {
	return fmt.Sprint(tip, workspace.ReadAliases(workspace.ToolkitAliasPath(helper.Find())))
}

// recordIfLevel returns the commit at which the store stands. It is level only if that is the tip, and no sync would change it.
func (f *follower) recordIfLevel(ctx context.Context, tip string, fetched time.Time) (indexed string, isLevel bool, err error) {
	err = f.host.withStore(ctx, func(s *store.Store, contents store.Contents) error {
		if err := f.enrol(ctx, s, contents); err != nil {
			return err
		}
		provenance, _ := contents.Find(f.name()) // One that is absent stands at no commit.
		if indexed, isLevel = provenance.Commit, provenance.Commit == tip && provenance.CheckCurrent() == nil && f.synced == inputs(tip); !isLevel {
			return nil
		}
		return s.RecordLevel(ctx, f.name(), fetched, intervalsInTouch*f.host.Every)
	})
	return indexed, isLevel, err
}

// syncMending makes the clone again if a sync cannot read it. It does so once for a tip, since the commit itself may be at fault.
func (f *follower) syncMending(ctx context.Context, tip string) (isAhead bool, err error) {
	isAhead, err = f.sync(ctx, tip)
	if err != nil && fault.KindOf(err) == fault.Unread && f.remadeAt != tip {
		if tip, err = f.clone.Remake(ctx); err == nil {
			f.remadeAt = tip
			isAhead, err = f.sync(ctx, tip)
		}
	}
	if err == nil {
		f.remadeAt = ""
	}
	return isAhead, err
}

// sync reports whether the store has a commit that the tip does not descend from.
func (f *follower) sync(ctx context.Context, tip string) (isAhead bool, err error) {
	checkout := workspace.Workspace{Root: f.clone.Dir, Branch: f.clone.Branch, Source: f.name()}
	if err := checkout.WriteName(); err != nil {
		return false, err
	}
	goesBy := inputs(tip)
	// With no Helper, the sync never runs the toolkit.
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
	err = inTurn(ctx, f.host.syncTurn, func() error { return f.host.Writer.RunWhenFree(ctx, task) })
	if sync.IsDivergence(err) {
		return true, nil
	}
	if err == nil && !isAhead {
		f.synced = goesBy
	}
	return isAhead, err
}

var errRewritten = errors.New("its history was rewritten")

// rewritten has the whole command that accepts the remote's history, for the host's user to run in any shell.
func (f *follower) rewritten(indexed string) error {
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
		errRewritten, f.clone.Branch, record.ShortSHA(indexed), command)
}
