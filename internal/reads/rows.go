package reads

import (
	"context"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Rows is what a view is made of: an index, or the files of a commit. Rows come in any order, and
// a method may return more than it is asked for: the question applies every filter again.
type Rows interface {
	Lines
	Answers
	Links
	Troubles
}

// Lines supplies what was written.
type Lines interface {
	Directory(ctx context.Context) (rules.Directory, error)
	// Roster has the rows of source_files, lanes and lane_aliases.
	Roster(ctx context.Context) (record.Set, error)
	// RowsOf has exactly one lane's records in lanes, the register's first.
	RowsOf(ctx context.Context, lane string) ([]record.Lane, error)
	// LinesOfLogs has the lines of the logs with exactly these lanes; with narrativeOnly, those that history shows or warns of.
	LinesOfLogs(ctx context.Context, lanes []string, narrativeOnly bool) ([]record.LogLine, error)
	// LogsActiveSince leaves out those of these logs that have no line stamped so late.
	LogsActiveSince(ctx context.Context, lanes []string, epoch int64) ([]string, error)
	UnreadableLines(ctx context.Context) ([]record.LogLine, error)
	Problems(ctx context.Context) ([]record.RegisterProblem, error)
	// RegisterProblems has at least those of LANES.md.
	RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error)
	// EachLine visits the lines that an index keeps of the logs, the register and the archive.
	// It may leave out one that lacks one of the folded words.
	EachLine(ctx context.Context, words [][]byte, visit func(path string, line register.Line)) error
}

// Answers supplies what the lines mean.
type Answers interface {
	LaneStates(ctx context.Context) ([]record.LaneState, error)
	// EndedLanes lists those that are ended, retired or archived.
	EndedLanes(ctx context.Context) ([]string, error)
	// Held covers the objects that a lane has open, or that any has if lane is empty.
	Held(ctx context.Context, lane string) (rules.Holdings, error)
	// HeldAmong covers the objects with some keys, and those in some repositories.
	HeldAmong(ctx context.Context, keys, repos []string) (rules.Holdings, error)
	SpansOf(ctx context.Context, lane rules.LaneLogs) ([]record.HoldSpan, error)
	// OnObject has at least each log's last line on the object with this key.
	OnObject(ctx context.Context, key string) (rules.Holdings, error)
	// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
	Unsettled(ctx context.Context) (record.Set, error)
	// During has the landings, stray LANDED lines and freezes that lie in a window, or that lack the stamps to tell.
	// It also has every landing with the number of such a stray.
	During(ctx context.Context, window rules.Window) (record.Set, error)
	// Events is exact: the latest that pass the filter, oldest first.
	Events(ctx context.Context, filter rules.EventFilter) ([]record.Event, error)
	CountClaims(ctx context.Context, window rules.Window) ([]rules.ClaimCount, error)
	Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error)
	HasEventIn(ctx context.Context, repo string) (bool, error)
	KnownRepos(ctx context.Context) ([]string, error)
	KnownVerbs(ctx context.Context) ([]string, error)
	ObjectsNumbered(ctx context.Context, number string) ([]string, error)
}

// Links supplies what lines say of other objects than their own. Its methods are exact.
type Links interface {
	// JoiningLinks has the links of OPENED and CLOSED lines, from or to the objects with these keys.
	JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error)
	// EventsLinkingTo has the events that have one of these objects in their payloads.
	EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error)
	// EventsLinkingInto has the events elsewhere that have an object of this repository in their payloads.
	EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error)
	// EventsOn has the events whose own object is one of these, from a time on. No verbs is any.
	EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error)
}

// Troubles supplies what only incidents need.
type Troubles interface {
	// Takeovers has every TAKEOVER line on objects that are spelled so.
	Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error)
	HandoffRequests(ctx context.Context) ([]record.LogLine, error)
	// LostLines has the lines that do not count, name something, and have not been made good.
	LostLines(ctx context.Context) ([]record.LostLine, error)
	Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error)
}
