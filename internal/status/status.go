// Package status reports how fresh the index is. Each part that fails is reported
// as failing, and the rest is still shown.
package status

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/helper"
	"lanes-index/internal/hook"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/statedir"
	"lanes-index/internal/workspace"
)

// Report is the answer of `status`. Its JSON fields are only ever added to.
type Report struct {
	Store          string   `json:"store"`
	Location       string   `json:"location"`      // the SQLite file, or the Postgres schema
	Configuration  *string  `json:"configuration"` // null for the defaults
	Schema         *int     `json:"schema"`
	IndexError     *Failure `json:"index_error"`
	Workspace      *string  `json:"workspace"`
	WorkspaceError *string  `json:"workspace_error"`
	HelperError    *string  `json:"helper_error"`
	Off            bool     `json:"off"`
	// These three are of the workspace. A fetch that is not on record is null.
	LastFetchUTC *string        `json:"last_fetch_utc"`
	Hook         *hook.Standing `json:"hook"`
	Mirror       bool           `json:"mirror"`
	// OtherIndexer is the lanes-index that the toolkit runs, if that is not this program.
	OtherIndexer *string   `json:"other_indexer"`
	Warning      *string   `json:"warning"` // about the configuration
	Sources      []*Source `json:"sources"`

	branch, describedStore string
	canOnlyRead            bool
	noCheckout             bool // nothing names a workspace, as on a dashboard's host
}

// Failure is why the index cannot answer.
type Failure struct {
	Kind  fault.Kind `json:"kind"`
	Cause string     `json:"cause"`
}

// Source is one source that the index, the workspace or the status file knows.
type Source struct {
	Source     string  `json:"source"`
	Commit     *string `json:"commit_sha"`
	Generation *int64  `json:"generation"`
	IndexedUTC *string `json:"indexed_utc"`
	Schema     *int64  `json:"schema_version"`
	// These two are of the last sync that changed it, and Register is the one that an inventory belongs to.
	WrittenBy     *string           `json:"written_by"`
	WrittenWith   *string           `json:"written_with"`
	Register      *string           `json:"register"`
	NeedsSync     bool              `json:"needs_sync"` // upgraded or repaired since its last sync
	Tip           *string           `json:"tip"`
	Lag           *int              `json:"lag"`
	Worktrees     *int              `json:"worktrees"`
	UnreadLanes   *int              `json:"unread_lanes"`
	UnknownOwners int               `json:"unknown_owners"`
	LastAttempt   *string           `json:"last_attempt"`
	LastSuccess   *string           `json:"last_success"`
	Outcome       *string           `json:"outcome"`
	LastError     *string           `json:"last_error"`
	OwnerError    *string           `json:"owner_error"`
	Running       *statedir.Attempt `json:"running"`
	// TwinOf is the register that supersedes it.
	TwinOf *string `json:"twin_of"`
	// Diverged means that its history has been rewritten, so that no sync moves it.
	Diverged bool `json:"diverged"`
	// These three are of a register that a host follows: when it was last level with its remote, why the last try failed, and whether that is too long ago.
	CheckedUTC *string `json:"checked_utc"`
	CheckError *string `json:"check_error"`
	OutOfTouch bool    `json:"out_of_touch"`

	pending, stop error // why it needs a sync, and why none can move it
	supersession  string
	isFollowed    bool
}

// source finds or adds an entry.
func (r *Report) source(name string) *Source {
	at := slices.IndexFunc(r.Sources, func(s *Source) bool { return s.Source == name })
	if at < 0 {
		at, r.Sources = len(r.Sources), append(r.Sources, &Source{Source: name})
	}
	return r.Sources[at]
}

// Gather never fails as a whole: err is the first failure, which the report shows too.
func Gather(ctx context.Context, chosenWorkspace string) (r *Report, err error) {
	r = &Report{Off: config.IndexIsOff(), Sources: []*Source{}}
	h := helper.Find()
	if absence := h.WhyMissing(); absence != nil {
		r.HelperError = new(absence.Error())
	}
	r.OtherIndexer = record.NullIfEmpty(otherIndexer(h))
	index, journal := open.Index{Config: config.Locate()}, statedir.Dir(config.StateDir()).Journal()
	ws, workspaceErr := workspace.Find(ctx, chosenWorkspace, h)
	if workspaceErr == nil {
		index = index.WithCheckout(ws)
		ws.Source = workspace.StoredName(ws.Source, journal.Sources())
		workspaceErr = r.addWorkspace(ctx, ws)
	}
	indexErr := r.addIndex(ctx, index)
	if indexErr != nil {
		r.Schema, r.IndexError = nil, &Failure{fault.KindOf(indexErr), indexErr.Error()}
	}
	if workspaceErr != nil {
		r.WorkspaceError = new(workspaceErr.Error())
	}
	r.noCheckout = errors.Is(workspaceErr, workspace.ErrNone)
	if r.noCheckout {
		workspaceErr = nil
	}
	for name, entry := range journal {
		s, null := r.source(name), record.NullIfEmpty
		s.LastAttempt, s.LastSuccess, s.Outcome = null(entry.LastAttempt), null(entry.LastSuccess), null(entry.Outcome)
		s.LastError, s.OwnerError = null(entry.LastError), null(entry.Warning)
		s.Running = entry.Running
		if s.OutOfTouch && s.Outcome != nil {
			s.Outcome = new("before it went out of touch")
		}
	}
	slices.SortFunc(r.Sources, func(a, b *Source) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Source, b.Source))
	})
	return r, cmp.Or(indexErr, workspaceErr)
}

func (s *Source) is(prefix string) bool { return strings.HasPrefix(s.Source, prefix) }

// rank puts the workspace's register first, then other registers.
func rank(s *Source) int {
	switch {
	case s.Tip != nil:
		return 0
	case s.is(record.RegisterSource):
		return 1
	}
	return 2
}

func (r *Report) addIndex(ctx context.Context, index open.Index) error {
	cfg, err := index.Config.Load()
	if err != nil {
		r.Configuration = &index.Config.Path
		return err
	}
	r.Store, r.Location, r.Configuration = cfg.Store, cfg.SQLite, record.NullIfEmpty(cfg.Path)
	r.describedStore, r.Warning = cfg.Describe(), record.NullIfEmpty(cfg.Warning)
	r.canOnlyRead = cfg.CanOnlyRead()
	if cfg.Store == config.Postgres {
		r.Location = cfg.Schema
	}
	return index.Read(ctx, func(snapshot *open.Snapshot) error {
		r.Schema = new(record.Schema)
		if index.Checkout != nil { // Its register is the only source so far.
			r.Sources[0].Source = snapshot.SourceName()
		}
		for _, check := range snapshot.Checks {
			s := r.source(check.Source)
			s.isFollowed, s.OutOfTouch = true, snapshot.IsOutOfTouch(check.Source)
			s.CheckedUTC, s.CheckError = record.NullIfEmpty(check.CheckedUTC), record.NullIfEmpty(check.Error)
		}
		for _, provenance := range snapshot.Sources {
			s := r.source(provenance.Source)
			s.Commit, s.Generation = record.NullIfEmpty(provenance.Commit), provenance.Generation
			s.IndexedUTC, s.Schema = &provenance.IndexedUTC, &provenance.Schema
			null := record.NullIfEmpty
			s.WrittenBy, s.WrittenWith, s.Register = null(provenance.Writer.Workstation), null(provenance.Writer.Version), null(provenance.Register)
			s.pending, s.stop = provenance.CheckAnswers(), snapshot.CheckHistory(provenance)
			s.NeedsSync, s.Diverged, s.Lag = s.pending != nil, fault.KindOf(s.stop) == fault.Wiped, snapshot.Lag(provenance)
			s.TwinOf, s.supersession = null(snapshot.Successors[s.Source]), snapshot.Supersession(s.Source)
			if provenance.RowsMissing {
				continue
			}
			rows, err := snapshot.Records(s.Source).Tables(ctx, record.Lanes, record.Worktrees)
			if err != nil {
				return err
			}
			s.count(rows)
		}
		return nil
	})
}

func (s *Source) count(rows record.Set) {
	for _, lane := range rows.Lanes {
		if record.Value(lane.Owner) == record.UnknownOwner {
			s.UnknownOwners++
		}
	}
	if !s.is(record.InventorySource) {
		return
	}
	s.Worktrees, s.UnreadLanes = new(0), new(0)
	for _, tree := range rows.Worktrees {
		if _, unread := tree.Unread(); unread {
			*s.UnreadLanes++
		} else {
			*s.Worktrees++
		}
	}
}
