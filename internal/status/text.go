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

// Print writes the report as text for a person to read.
func (r *Report) Print(out *term.Screen) {
	out.Linef("store: %s (configuration: %s)", cmp.Or(r.storeDescription, "unknown"), cmp.Or(record.Value(r.Configuration), "none - the defaults"))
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
	printField := func(name, format string, args ...any) {
		out.Linef("  %-12s %s", name+":", fmt.Sprintf(format, args...))
	}
	out.Linef("source %s", s.Source)
	printField("provenance", "%s", r.describeProvenance(s))
	if s.TwinOf != nil {
		printField("twin", "it is %s", s.supersededAdvice)
	}
	if s.isFollowed {
		printField("checked", "%s", cmp.Or(record.Value(s.CheckedUTC), "never"))
	}
	if s.CheckError != nil {
		printField("check error", "%s", *s.CheckError)
	}
	if s.OutOfTouch {
		printField("touch", "it is out of touch, so what it has now is not known. Mend its host or its remote. Only if it has left the team for good, "+
			"take it off the host's list and run `lanes-index forget %s`", quote.Shell(s.Source))
	}
	if s.whyStopped != nil {
		printField("stopped", "%v", s.whyStopped)
	}
	if fault.KindOf(s.whyPending) == fault.UnknownSchema {
		printField("pending", "%v", s.whyPending)
	} else if s.NeedsSync {
		printField("pending", "the index was upgraded or repaired; its next sync derives this source again")
	}
	if s.Tip != nil {
		printField("tip", "register@%s (origin/%s in %s)", record.ShortSHA(*s.Tip), r.branch, *r.Workspace)
		switch {
		case s.Lag != nil:
			printField("lag", "%d commit(s)", *s.Lag)
		case s.Diverged:
			printField("lag", "unknown - the histories have diverged")
		case s.Commit != nil:
			printField("lag", "unknown - this clone lacks the indexed commit; run `git fetch`")
		}
	}
	if r.noCheckout && s.nameHasPrefix(record.RegisterSource) {
		printField("lag", "unknown")
	}
	if s.WrittenBy != nil {
		printField("written by", "%s, lanes-index %s", *s.WrittenBy, cmp.Or(record.Value(s.WrittenWith), "of no known version"))
	}
	if s.Register != nil {
		printField("belongs to", "%s", *s.Register)
	}
	if s.Worktrees != nil {
		unread := ""
		if *s.UnreadLanes > 0 {
			unread = fmt.Sprintf(", %d unread lane(s)", *s.UnreadLanes)
		}
		printField("rows", "%d worktree(s)%s", *s.Worktrees, unread)
	}
	if s.Running != nil {
		started, _ := register.StampTime(s.Running.Started)
		printField("running", "pid %d, for %s (since %s)", s.Running.PID, time.Since(started).Round(time.Second), s.Running.Started)
	}
	if s.LastAttempt != nil || s.Tip != nil {
		if s.LastSuccess != nil {
			printField("last sync", "%s (%s)", *s.LastSuccess, record.Value(s.Outcome))
		} else {
			printField("last sync", "never")
		}
		if s.LastError != nil {
			printField("last error", "%s %s", *s.LastAttempt, *s.LastError)
		} else {
			printField("last error", "none")
		}
	}
	if s.Tip != nil {
		printField("fetched", "%s", r.describeLastFetch())
		if !r.canOnlyRead {
			printField("hook", "%s", hookAdvice[record.Value(r.Hook)])
		}
	}
	if s.UnknownOwners > 0 {
		why := cmp.Or(record.Value(r.HelperError), record.Value(s.OwnerError), "the next sync asks the toolkit again")
		printField("owners", "%d unknown - %s", s.UnknownOwners, why)
	}
}

var hookAdvice = map[hook.Installation]string{
	hook.Installed:    "installed",
	hook.NotInstalled: "not installed - with `lanes-index hook install`, a fetch nudges the index",
	hook.Bypassed:     "installed, but bypassed by core.hooksPath, so no fetch nudges the index",
}

func (r *Report) describeLastFetch() string {
	t, known := register.StampTime(record.Value(r.LastFetchUTC))
	if !known {
		return "unknown - no successful fetch is on record, so origin may be ahead of the tip"
	}
	return fmt.Sprintf("%s (%s ago)", *r.LastFetchUTC, term.Age(time.Since(t)))
}

func (r *Report) describeProvenance(s *Source) string {
	commit := record.ShortSHA(record.Value(s.Commit))
	switch {
	case s.IndexedUTC == nil && r.IndexError != nil:
		return "unknown"
	case s.IndexedUTC == nil:
		return "none - not indexed yet; run `lanes-index sync`"
	case s.nameHasPrefix(record.RegisterSource):
		return fmt.Sprintf("register@%s (indexed %s, schema %d)", commit, *s.IndexedUTC, *s.Schema)
	case s.nameHasPrefix(record.InventorySource):
		return fmt.Sprintf("inventory@%s (sync %d, indexed %s, schema %d)", commit, record.Value(s.Generation), *s.IndexedUTC, *s.Schema)
	}
	return fmt.Sprintf("generation %d (indexed %s, schema %d; another writer's)", record.Value(s.Generation), *s.IndexedUTC, *s.Schema)
}
