// Package loader is the contract between the reads and whatever supplies their rows:
// a commit's files, one register of an index, or several registers joined.
package loader

import (
	"context"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Rows has one contract for all its methods. Each returns exactly the rows that it describes, once each, with their
// Source set, and in any order unless it names one. Keys and repositories, given and returned, are those by which
// all its registers know them; a column that is a spelling stays as its own register has it.
// A method that only narrows the rows of another is here because some read would be markedly slower without it.
// Package rowstest holds every implementation to this.
type Rows interface {
	Lines
	Lanes
	Holds
	Landings
	Events
}

// Lines supplies what was written, and what is wrong with it.
type Lines interface {
	LogLines(ctx context.Context, filter LineFilter) ([]record.LogLine, error)
	// UnreadableLines has the log lines that fail the grammar.
	UnreadableLines(ctx context.Context) ([]record.LogLine, error)
	HandoffRequests(ctx context.Context) ([]record.LogLine, error)
	// Problems has all that is wrong with lines and files besides being unreadable.
	Problems(ctx context.Context) ([]record.RegisterProblem, error)
	// RegisterProblems has those of LANES.md.
	RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error)
	// LostLines has the lines that do not count, name something, and have not been made good.
	LostLines(ctx context.Context) ([]record.LostLine, error)
	// Search has the kept lines of the logs, the register and the archive that hold all the words, as textmatch compares.
	Search(ctx context.Context, words []string) ([]TextLine, error)
}

// Lanes supplies who there is.
type Lanes interface {
	Directories(ctx context.Context) (ident.Directories, error)
	// Roster has the rows of source_files, lanes and lane_aliases. What only a sync can know of them may be missing.
	Roster(ctx context.Context) (record.Set, error)
	// RowsOf has one lane's records in lanes, the register's before the archive's.
	RowsOf(ctx context.Context, lane ident.Lane) ([]record.Lane, error)
	LaneStates(ctx context.Context) ([]record.LaneState, error)
	// EndedLanes lists those that are ended, retired or archived.
	EndedLanes(ctx context.Context) ([]LaneName, error)
	// Sessions has those whose ids start with a prefix.
	Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error)
}

// Holds supplies who has what. Each position is judged by its own register's lines alone.
type Holds interface {
	// Held has every open line on each object that one of the lanes has open.
	Held(ctx context.Context, lanes ident.Choice) ([]rules.Position, error)
	// HeldAmong has every open line on the objects with some keys, and on those in some repositories.
	HeldAmong(ctx context.Context, keys, repos []string) ([]rules.Position, error)
	// OnObject has each lane's last line, open or not, on each spelling of the object with a key.
	OnObject(ctx context.Context, key string) ([]rules.Position, error)
	// SpansOf has the spans, open and past, of a lane of one register.
	SpansOf(ctx context.Context, source string, lane rules.LaneLogs) ([]record.HoldSpan, error)
	// HeldIn has the objects on which at least so many lanes, which is 1 or 2, had a span that may reach into a window.
	HeldIn(ctx context.Context, window rules.Window, fewestLanes int64) ([]HeldObject, error)
	// Takeovers has every TAKEOVER line on objects that are spelled so.
	Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error)
}

// Landings supplies what LANES.md says of the repositories' mains.
type Landings interface {
	// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
	Unsettled(ctx context.Context) (record.Set, error)
	// Landed has the landings that landed in a window and the stray LANDED lines in it, with those that lack the stamp to tell.
	Landed(ctx context.Context, window rules.Window) (record.Set, error)
	// ClosedNumbered has the stray LANDED lines of the pull requests with these numbers, which have no leading zeros, and their landings
	// that have landed or expired. It leaves out the landings that landed in a window, for a caller that has those from Landed.
	ClosedNumbered(ctx context.Context, numbers []string, except rules.Window) (record.Set, error)
	// Freezes has those that are not known to have ended before a window, or to have begun after it.
	// Given some repositories, it has only the freezes that name one of those, and those that have a presumption.
	Freezes(ctx context.Context, window rules.Window, repos []string) ([]record.Freeze, error)
	// Breaches has the LANDED lines, from a time on, that lie inside another lane's freeze in their own file.
	Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error)
}

// Events supplies what happened, and what it says of other objects.
type Events interface {
	// Events has the latest that pass the filter, oldest first.
	Events(ctx context.Context, filter EventFilter) ([]record.Event, error)
	// EventsOn has the events whose own object has one of these keys, from a time on. No verbs is any.
	EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error)
	// EventsLinkingTo has the events that have one of these objects in their payloads.
	EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error)
	// EventsLinkingInto has the events elsewhere that have an object of this repository in their payloads.
	EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error)
	// JoiningLinks has the links of OPENED and CLOSED lines, from or to the objects with these keys.
	JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error)
	// OpeningLinks has the links from the OPENED lines on these objects, and Starts the dated CLAIMED, TAKEOVER and OPENED lines on them.
	// They are narrow, since a report loads them for every pull request that landed.
	OpeningLinks(ctx context.Context, keys []string) ([]OpeningLink, error)
	Starts(ctx context.Context, keys []string) ([]Start, error)
	CountClaims(ctx context.Context, window rules.Window) ([]ClaimCount, error)
	// HasEventIn could be asked of Events, but from the sources that would take another pass over every file.
	HasEventIn(ctx context.Context, repo string) (bool, error)
	// KnownRepos and KnownVerbs list those of the events.
	KnownRepos(ctx context.Context) ([]string, error)
	KnownVerbs(ctx context.Context) ([]string, error)
}

// LaneName is a lane's present name, as a row has it.
type LaneName struct{ Source, Lane string }

// TextLine is a line of any file, cleaned.
type TextLine struct {
	Source, File string
	Ordinal      int64
	Text         string
}

// HeldObject sums up some spans on one object.
type HeldObject struct {
	Key string
	// Lanes is 1, or 2 for any more. Latest is the time of the last line of any of the spans, or is 0 if none has a usable stamp.
	Lanes, Latest int64
}

// ClaimCount is how often a lane wrote CLAIMED or TAKEOVER in a repository. Counts of the same three add up.
type ClaimCount struct {
	Source     string
	Lane, Repo *string
	Verb       string
	// Dated of the Total have a usable stamp.
	Dated, Total int64
}

// OpeningLink joins the key of a pull request to that of an object which a lane's OPENED of it names.
type OpeningLink struct{ Source, Lane, SubjectKey, ObjectKey string }

// Start is a line with which a lane took up an object.
type Start struct {
	Source, Lane, ObjectKey, Verb string
	Epoch                         int64
}
