// Package loader is the contract between the reads and whatever supplies their rows:
// a commit's files, one register of an index, or several registers joined.
package loader

import (
	"context"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Rows loads the rows that the reads work on. Every method keeps the same contract: it returns exactly the rows that it
// describes, once each, with their Source set, and in any order unless its comment names an order.
//
// Object keys and repository names, in arguments and in results, are the ones that all the loader's registers share,
// with the aliases applied. A column that records how a name was written, such as RepoSpelling, is left as its own
// register has it.
//
// Some methods return just a subset of another method's rows. Each of those exists because some read would be markedly
// slower without it. Package rowstest checks every implementation against this contract.
type Rows interface {
	Lines
	Lanes
	Holds
	Landings
	Events
}

// Lines loads the lines that were written, and the problems found in them.
type Lines interface {
	// LogLines returns the log lines that pass the filter.
	LogLines(ctx context.Context, filter LineFilter) ([]record.LogLine, error)
	// UnreadableLines returns the log lines that fail the grammar.
	UnreadableLines(ctx context.Context) ([]record.LogLine, error)
	// HandoffRequests returns every HANDOFF-REQUESTED line.
	HandoffRequests(ctx context.Context) ([]record.LogLine, error)
	// Problems returns every problem with a line or a file, other than the unreadable log lines.
	Problems(ctx context.Context) ([]record.RegisterProblem, error)
	// RegisterProblems returns only the problems that are in LANES.md.
	RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error)
	// LostLines returns the lines that do not count although they name an object or a repository, and that no later
	// line has made up for.
	LostLines(ctx context.Context) ([]record.LostLine, error)
	// Search returns the stored lines of the logs, LANES.md and the archive that contain all the words. It compares
	// text as package textmatch does.
	Search(ctx context.Context, words []string) ([]TextLine, error)
}

// Lanes loads which lanes exist, with their names, states and sessions.
type Lanes interface {
	// Directories returns each register's directory, which finds a lane by its present name or a former one.
	Directories(ctx context.Context) (ident.Directories, error)
	// Roster returns what says which lanes exist: the rows of the SQL tables source_files, lanes and lane_aliases.
	// Columns that only a sync can fill may be empty.
	Roster(ctx context.Context) (record.Set, error)
	// RowsOf returns one lane's records in the lanes table. Its rows in LANES.md come before its rows in the archive.
	RowsOf(ctx context.Context, lane ident.Lane) ([]record.Lane, error)
	// LaneStates returns the current state of every lane.
	LaneStates(ctx context.Context) ([]record.LaneState, error)
	// EndedLanes returns the lanes that are ended, retired or archived.
	EndedLanes(ctx context.Context) ([]LaneName, error)
	// Sessions returns the sessions whose ids start with prefix.
	Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error)
}

// Holds loads which lane holds which object. A rules.Position is a lane's last line on an object. Whether that line
// still holds the object is decided only from the lines of its own register.
type Holds interface {
	// Held finds the objects that the given lanes have open, and returns the open lines of all lanes on those objects.
	// If lanes is nil, it returns every open line.
	Held(ctx context.Context, lanes ident.ChosenLanes) ([]rules.Position, error)
	// HeldAmong returns every open line on an object that has one of the keys, or that is in one of the repositories.
	HeldAmong(ctx context.Context, keys, repos []string) ([]rules.Position, error)
	// OnObject returns each lane's last line, open or closed, on each spelling of the object with the given key.
	OnObject(ctx context.Context, key string) ([]rules.Position, error)
	// SpansOf returns the open and past spans of one lane, in the register with the given source.
	SpansOf(ctx context.Context, source string, lane rules.LaneLogs) ([]record.HoldSpan, error)
	// HeldIn returns the objects on which at least fewestLanes lanes had a span that may overlap the window.
	// fewestLanes must be 1 or 2.
	HeldIn(ctx context.Context, window rules.Window, fewestLanes int64) ([]HeldObject, error)
	// Takeovers returns every TAKEOVER line whose object has exactly one of the given spellings.
	Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error)
}

// Landings loads the landings and freezes that LANES.md records for the repositories' main branches.
type Landings interface {
	// OpenOnMains returns the open landings, the LANDED lines that paired with no LANDING, and the open and queued
	// freezes.
	OpenOnMains(ctx context.Context) (record.Set, error)
	// Landed returns the landings that landed in the window, and the stray LANDED lines stamped in it. It includes the
	// rows of both kinds that have no usable stamp, since they may belong to the window.
	Landed(ctx context.Context, window rules.Window) (record.Set, error)
	// ClosedNumbered returns the landed or expired landings, and the stray LANDED lines, of the pull requests with the
	// given numbers. The numbers must have no leading zeros. It leaves out any landing that landed inside the window
	// passed as except, since the caller already has those from Landed.
	ClosedNumbered(ctx context.Context, numbers []string, except rules.Window) (record.Set, error)
	// Freezes returns the freezes that may overlap the window: all but the freezes known to have ended before it or
	// begun after it. If repos is not empty, it returns only the freezes that name one of those repositories, or that
	// have a presumed repository.
	Freezes(ctx context.Context, window rules.Window, repos []string) ([]record.Freeze, error)
	// Breaches returns the LANDED lines, stamped at or after the Unix time since, that lie inside another lane's freeze
	// in the same LANES.md.
	Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error)
}

// Events loads the events, and the links from events to the objects in their payloads.
type Events interface {
	// Events returns the latest events that pass the filter, oldest first.
	Events(ctx context.Context, filter EventFilter) ([]record.Event, error)
	// EventsOn returns the events written on an object with one of the keys, from the Unix time since onwards. An empty
	// list of verbs means any verb.
	EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error)
	// EventsLinkingTo returns the events whose payloads name an object with one of the keys.
	EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error)
	// EventsLinkingInto returns the events outside a repository whose payloads name an object in that repository.
	EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error)
	// JoiningLinks returns the links made by OPENED and CLOSED lines, from or to the objects with the given keys.
	JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error)
	// OpeningLinks returns the links made by the OPENED lines on the objects with the given keys. Its rows have few
	// columns, since a report loads them for every pull request that landed.
	OpeningLinks(ctx context.Context, keys []string) ([]OpeningLink, error)
	// Starts returns the CLAIMED, TAKEOVER and OPENED lines that have a usable stamp, on the objects with the given
	// keys. Its rows have few columns, since a report loads them for every pull request that landed.
	Starts(ctx context.Context, keys []string) ([]StartLine, error)
	// CountClaims counts the CLAIMED and TAKEOVER lines in the window, by lane, repository and verb.
	CountClaims(ctx context.Context, window rules.Window) ([]ClaimCount, error)
	// HasEventIn reports whether any event is in the repository. The Events method could tell that too, but a loader
	// that reads the register's files would have to scan them all again.
	HasEventIn(ctx context.Context, repo string) (bool, error)
	// KnownRepos returns every repository that some event is in.
	KnownRepos(ctx context.Context) ([]string, error)
	// KnownVerbs returns every verb that some event has.
	KnownVerbs(ctx context.Context) ([]string, error)
}

// LaneName identifies a lane by its register's source and its present name.
type LaneName struct{ Source, Lane string }

// TextLine is one line of any register file, with its location and its text as the index stores it.
type TextLine struct {
	Source, File string
	Ordinal      int64
	Text         string
}

// HeldObject summarises the spans on one object that Holds.HeldIn selected.
type HeldObject struct {
	Key string
	// Lanes is 1 if one lane had the spans, and 2 if two or more lanes did. Latest is the Unix time of the last line in
	// any of the spans, or is 0 if no line has a usable stamp.
	Lanes, Latest int64
}

// ClaimCount is how many lines with one verb, CLAIMED or TAKEOVER, a lane wrote on the objects of one repository.
// Several counts may have the same lane, repository and verb, and the caller adds those up.
type ClaimCount struct {
	Source     string
	Lane, Repo *string
	Verb       string
	// Total counts all the lines, and Dated counts the lines that have a usable stamp.
	Dated, Total int64
}

// OpeningLink says that a lane's OPENED line on the pull request SubjectKey names the object ObjectKey in its payload.
type OpeningLink struct{ Source, Lane, SubjectKey, ObjectKey string }

// StartLine is a CLAIMED, TAKEOVER or OPENED line, with which a lane took up an object.
type StartLine struct {
	Source, Lane, ObjectKey, Verb string
	Epoch                         int64
}
