// Package status reports how fresh the index is. If part of the report cannot be gathered, the failure is shown in its
// place and the other parts are still shown.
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

// Report is the answer of `status`. Scripts read its JSON, so fields may be added but never renamed or removed.
type Report struct {
	Store string `json:"store"`
	// Location is the SQLite file or the Postgres schema.
	Location string `json:"location"`
	// Configuration is the path of the configuration file, or nil if the defaults are in use.
	Configuration  *string  `json:"configuration"`
	Schema         *int     `json:"schema"`
	IndexError     *Failure `json:"index_error"`
	Workspace      *string  `json:"workspace"`
	WorkspaceError *string  `json:"workspace_error"`
	HelperError    *string  `json:"helper_error"`
	// Off means that LANES_INDEX=off is set.
	Off bool `json:"off"`
	// LastFetchUTC, Hook and Mirror describe the workspace. LastFetchUTC is nil if no fetch is on record.
	LastFetchUTC *string            `json:"last_fetch_utc"`
	Hook         *hook.Installation `json:"hook"`
	Mirror       bool               `json:"mirror"`
	// OtherIndexer is the lanes-index that the toolkit runs, if that is not this program.
	OtherIndexer *string `json:"other_indexer"`
	// Warning is a warning about the configuration, or nil.
	Warning *string   `json:"warning"`
	Sources []*Source `json:"sources"`

	branch, storeDescription string
	canOnlyRead              bool
	// noCheckout means that no workspace is configured, as on a dashboard's host.
	noCheckout bool
}

// Failure says why the index cannot answer.
type Failure struct {
	Kind  fault.Kind `json:"kind"`
	Cause string     `json:"cause"`
}

// Source is the status of one source that is in the index, is the workspace's register, or is in this workstation's
// record of its syncs.
type Source struct {
	Source     string  `json:"source"`
	Commit     *string `json:"commit_sha"`
	Generation *int64  `json:"generation"`
	IndexedUTC *string `json:"indexed_utc"`
	Schema     *int64  `json:"schema_version"`
	// WrittenBy and WrittenWith are the workstation and the program version of the last sync that changed the source.
	// Register is the register that an inventory belongs to.
	WrittenBy   *string `json:"written_by"`
	WrittenWith *string `json:"written_with"`
	Register    *string `json:"register"`
	// NeedsSync means that the index was upgraded or repaired since the source's last sync.
	NeedsSync     bool              `json:"needs_sync"`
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
	// TwinOf names the register that supersedes this one, as after a move or a rename.
	TwinOf *string `json:"twin_of"`
	// Diverged means that the register's history was rewritten, so no sync can update its rows.
	Diverged bool `json:"diverged"`
	// The next three fields are set only for a register that a host follows. CheckedUTC is when the register was last
	// found level with its remote, CheckError is why the last check failed, and OutOfTouch means that the register has
	// not been found level for too long.
	CheckedUTC *string `json:"checked_utc"`
	CheckError *string `json:"check_error"`
	OutOfTouch bool    `json:"out_of_touch"`

	// whyPending says why the source needs a sync, and whyStopped says why no sync can update it. Each may be nil.
	whyPending, whyStopped error
	// supersededAdvice says which register supersedes this one, and what to do about that.
	supersededAdvice string
	// isFollowed means that a host follows the register.
	isFollowed bool
}

// findOrAddSource returns the report's entry for a source, and adds the entry if there is none.
func (r *Report) findOrAddSource(name string) *Source {
	at := slices.IndexFunc(r.Sources, func(s *Source) bool { return s.Source == name })
	if at < 0 {
		at, r.Sources = len(r.Sources), append(r.Sources, &Source{Source: name})
	}
	return r.Sources[at]
}

// Gather collects the report, and returns it even if parts of it could not be read. The error says why the index could
// not be read, or else why the workspace could not. The report shows both failures.
func Gather(ctx context.Context, chosenWorkspace string) (r *Report, err error) {
	r = &Report{Off: config.IndexIsOff(), Sources: []*Source{}}
	h := helper.Find()
	if whyMissing := h.WhyMissing(); whyMissing != nil {
		r.HelperError = new(whyMissing.Error())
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
		s, nullIfEmpty := r.findOrAddSource(name), record.NullIfEmpty
		s.LastAttempt, s.LastSuccess, s.Outcome = nullIfEmpty(entry.LastAttempt), nullIfEmpty(entry.LastSuccess), nullIfEmpty(entry.Outcome)
		s.LastError, s.OwnerError = nullIfEmpty(entry.LastError), nullIfEmpty(entry.Warning)
		s.Running = entry.Running
		if s.OutOfTouch && s.Outcome != nil {
			s.Outcome = new("before it went out of touch")
		}
	}
	slices.SortFunc(r.Sources, func(a, b *Source) int {
		return cmp.Or(cmp.Compare(sortRank(a), sortRank(b)), cmp.Compare(a.Source, b.Source))
	})
	return r, cmp.Or(indexErr, workspaceErr)
}

func (s *Source) nameHasPrefix(prefix string) bool { return strings.HasPrefix(s.Source, prefix) }

// sortRank orders the sources: first the workspace's register, then other registers, and then the rest.
func sortRank(s *Source) int {
	switch {
	case s.Tip != nil:
		return 0
	case s.nameHasPrefix(record.RegisterSource):
		return 1
	}
	return 2
}

// addIndex adds the configuration, and what the store knows of each source, to the report.
func (r *Report) addIndex(ctx context.Context, index open.Index) error {
	cfg, err := index.Config.Load()
	if err != nil {
		r.Configuration = &index.Config.Path
		return err
	}
	r.Store, r.Location, r.Configuration = cfg.Store, cfg.SQLite, record.NullIfEmpty(cfg.Path)
	r.storeDescription, r.Warning = cfg.Describe(), record.NullIfEmpty(cfg.Warning)
	r.canOnlyRead = cfg.CanOnlyRead()
	if cfg.Store == config.Postgres {
		r.Location = cfg.Schema
	}
	return index.Read(ctx, func(snapshot *open.Snapshot) error {
		r.Schema = new(record.Schema)
		if index.Checkout != nil { // The checkout's register is the only source so far.
			r.Sources[0].Source = snapshot.ChosenSource()
		}
		for _, check := range snapshot.Checks {
			s := r.findOrAddSource(check.Source)
			s.isFollowed, s.OutOfTouch = true, snapshot.IsOutOfTouch(check.Source)
			s.CheckedUTC, s.CheckError = record.NullIfEmpty(check.CheckedUTC), record.NullIfEmpty(check.Error)
		}
		for _, provenance := range snapshot.Sources {
			s := r.findOrAddSource(provenance.Source)
			s.Commit, s.Generation = record.NullIfEmpty(provenance.Commit), provenance.Generation
			s.IndexedUTC, s.Schema = &provenance.IndexedUTC, &provenance.Schema
			nullIfEmpty := record.NullIfEmpty
			s.WrittenBy, s.WrittenWith, s.Register = nullIfEmpty(provenance.Writer.Workstation), nullIfEmpty(provenance.Writer.Version), nullIfEmpty(provenance.Register)
			s.whyPending, s.whyStopped = provenance.CheckReliable(), snapshot.CheckHistory(provenance)
			s.NeedsSync, s.Diverged, s.Lag = s.whyPending != nil, fault.KindOf(s.whyStopped) == fault.Wiped, snapshot.Lag(provenance)
			s.TwinOf, s.supersededAdvice = nullIfEmpty(snapshot.Successors[s.Source]), snapshot.SupersededAdvice(s.Source)
			if provenance.RowsMissing {
				continue
			}
			rows, err := snapshot.Records(s.Source).Tables(ctx, record.Lanes, record.Worktrees)
			if err != nil {
				return err
			}
			s.countUnknownOwnersAndWorktrees(rows)
		}
		return nil
	})
}

// countUnknownOwnersAndWorktrees counts the source's lanes whose owner is unknown. For an inventory, it also counts the
// worktrees, and the lanes whose worktrees could not be listed.
func (s *Source) countUnknownOwnersAndWorktrees(rows record.Set) {
	for _, lane := range rows.Lanes {
		if record.Value(lane.Owner) == record.UnknownOwner {
			s.UnknownOwners++
		}
	}
	if !s.nameHasPrefix(record.InventorySource) {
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
