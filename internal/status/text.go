package status

import (
	"cmp"
	"fmt"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/hook"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

// Print writes the report for a person.
func (r *Report) Print(out *term.Screen) {
	out.Linef("store: %s (configuration: %s)", cmp.Or(r.describedStore, "unknown"), cmp.Or(record.Value(r.Configuration), "none - the defaults"))
	if r.IndexError != nil {
		out.Linef("index: %s - %s", r.IndexError.Kind, r.IndexError.Cause)
	} else {
		out.Linef("schema: %d", *r.Schema)
	}
	if r.Off {
		out.Linef("note: LANES_INDEX=off, so nothing is being indexed from this shell")
	}
	if r.noCheckout {
		out.Linef("workspace: none on this host, so the lag is unknown")
	} else if r.WorkspaceError != nil {
		out.Linef("workspace: unread - %s", *r.WorkspaceError)
	}
	for _, source := range r.Sources {
		r.printSource(out, source)
	}
	if r.Mirror {
		out.Linef("note: %s has landed, so the estate has moved to the toolkit's SQL register; these files are now its mirror, and may lag", register.MirrorPath)
	}
	if r.OtherIndexer != nil {
		out.Linef("note: the toolkit runs %s, which is not this program; install this one over it, or its nudges may fail in silence", *r.OtherIndexer)
	}
	if r.Warning != nil {
		out.Linef("%s", *r.Warning)
	}
}

func (r *Report) printSource(out *term.Screen, s *Source) {
	field := func(name, format string, args ...any) {
		out.Linef("  %-12s %s", name+":", fmt.Sprintf(format, args...))
	}
	out.Linef("source %s", s.Source)
	field("provenance", "%s", r.provenance(s))
	if s.TwinOf != nil {
		field("twin", "it is %s", s.supersession)
	}
	if s.isFollowed {
		field("checked", "%s", cmp.Or(record.Value(s.CheckedUTC), "never"))
	}
	if s.CheckError != nil {
		field("check error", "%s", *s.CheckError)
	}
	if s.OutOfTouch {
		field("touch", "it is out of touch, so what it has now is not known. Mend its host or its remote. Only if it has left the team for good, "+
			"take it off the host's list and run `lanes-index forget %s`", quote.Shell(s.Source))
	}
	if s.stop != nil {
		field("stopped", "%v", s.stop)
	}
	if fault.KindOf(s.pending) == fault.UnknownSchema {
		field("pending", "%v", s.pending)
	} else if s.NeedsSync {
		field("pending", "the index was upgraded or repaired; its next sync derives this source again")
	}
	if s.Tip != nil {
		field("tip", "register@%s (origin/%s in %s)", record.ShortSHA(*s.Tip), r.branch, *r.Workspace)
		switch {
		case s.Lag != nil:
			field("lag", "%d commit(s)", *s.Lag)
		case s.Diverged:
			field("lag", "unknown - the histories have diverged")
		case s.Commit != nil:
			field("lag", "unknown - this clone lacks the indexed commit; run `git fetch`")
		}
	}
	if r.noCheckout && s.is(record.RegisterSource) {
		field("lag", "unknown")
	}
	if s.WrittenBy != nil {
		field("written by", "%s, lanes-index %s", *s.WrittenBy, cmp.Or(record.Value(s.WrittenWith), "of no known version"))
	}
	if s.Register != nil {
		field("belongs to", "%s", *s.Register)
	}
	if s.Worktrees != nil {
		unread := ""
		if *s.UnreadLanes > 0 {
			unread = fmt.Sprintf(", %d unread lane(s)", *s.UnreadLanes)
		}
		field("rows", "%d worktree(s)%s", *s.Worktrees, unread)
	}
	if s.Running != nil {
		started, _ := register.StampTime(s.Running.Started)
		field("running", "pid %d, for %s (since %s)", s.Running.PID, time.Since(started).Round(time.Second), s.Running.Started)
	}
	if s.LastAttempt != nil || s.Tip != nil {
		if s.LastSuccess != nil {
			field("last sync", "%s (%s)", *s.LastSuccess, record.Value(s.Outcome))
		} else {
			field("last sync", "never")
		}
		if s.LastError != nil {
			field("last error", "%s %s", *s.LastAttempt, *s.LastError)
		} else {
			field("last error", "none")
		}
	}
	if s.Tip != nil {
		field("fetched", "%s", r.fetched())
		if !r.canOnlyRead {
			field("hook", "%s", hookAdvice[record.Value(r.Hook)])
		}
	}
	if s.UnknownOwners > 0 {
		why := cmp.Or(record.Value(r.HelperError), record.Value(s.OwnerError), "the next sync asks the toolkit again")
		field("owners", "%d unknown - %s", s.UnknownOwners, why)
	}
}

var hookAdvice = map[hook.Standing]string{
	hook.Installed:    "installed",
	hook.NotInstalled: "not installed - with `lanes-index hook install`, a fetch nudges the index",
	hook.Bypassed:     "installed, but bypassed by core.hooksPath, so no fetch nudges the index",
}

func (r *Report) fetched() string {
	t, known := register.StampTime(record.Value(r.LastFetchUTC))
	if !known {
		return "unknown - no successful fetch is on record, so origin may be ahead of the tip"
	}
	return fmt.Sprintf("%s (%s ago)", *r.LastFetchUTC, term.Age(time.Since(t)))
}

func (r *Report) provenance(s *Source) string {
	commit := record.ShortSHA(record.Value(s.Commit))
	switch {
	case s.IndexedUTC == nil && r.IndexError != nil:
		return "unknown"
	case s.IndexedUTC == nil:
		return "none - not indexed yet; run `lanes-index sync`"
	case s.is(record.RegisterSource):
		return fmt.Sprintf("register@%s (indexed %s, schema %d)", commit, *s.IndexedUTC, *s.Schema)
	case s.is(record.InventorySource):
		return fmt.Sprintf("inventory@%s (sync %d, indexed %s, schema %d)", commit, record.Value(s.Generation), *s.IndexedUTC, *s.Schema)
	}
	return fmt.Sprintf("generation %d (indexed %s, schema %d; another writer's)", record.Value(s.Generation), *s.IndexedUTC, *s.Schema)
}
