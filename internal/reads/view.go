// Package reads answers questions about a register. A question is one typed function from a View
// to an Answer, so the sources and the index cannot give different ones. Only this package chooses
// between the two, picks the source and falls back; the command line and the dashboard just render.
//
// The JSON fields of its types are a contract, and are only ever added to.
package reads

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/workspace"
)

// Lines supplies what does not depend on the repository aliases. Here and in Answers, rows come in any
// order, and a method may return more than it is asked for: the question applies every filter again.
type Lines interface {
	Directory(ctx context.Context) (rules.Directory, error)
	// Roster has the rows of source_files, lanes and lane_aliases.
	Roster(ctx context.Context) (record.Set, error)
	// LinesOfLogs has the lines of the logs with exactly these lanes; with narrativeOnly, those that history shows or warns of.
	LinesOfLogs(ctx context.Context, lanes []string, narrativeOnly bool) ([]record.LogLine, error)
	// LogsActiveSince leaves out those of these logs that have no line stamped so late.
	LogsActiveSince(ctx context.Context, lanes []string, epoch int64) ([]string, error)
	UnreadableLines(ctx context.Context) ([]record.LogLine, error)
	Problems(ctx context.Context) ([]record.RegisterProblem, error)
	// RegisterProblems has at least those of LANES.md.
	RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error)
	// EachLine visits the lines that an index keeps of the logs, the register and the archive.
	EachLine(ctx context.Context, visit func(path string, line register.Line)) error
}

// Answers supplies the relations of schema 3.
type Answers interface {
	LaneStates(ctx context.Context) ([]record.LaneState, error)
	// EndedLanes lists those that are ended, retired or archived.
	EndedLanes(ctx context.Context) ([]string, error)
	// Held covers the objects that a lane has open, or that any has if lane is empty.
	Held(ctx context.Context, lane string) (rules.Holdings, error)
	// OnObject has every line on the object with this key.
	OnObject(ctx context.Context, key string) (rules.Holdings, error)
	// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
	Unsettled(ctx context.Context) (record.Set, error)
	// During has the landings and freezes that lie in a window, or that lack the stamps to tell.
	During(ctx context.Context, window rules.Window) (record.Set, error)
	// Events is exact: the latest that pass the filter, oldest first.
	Events(ctx context.Context, filter rules.EventFilter) ([]record.Event, error)
	CountClaims(ctx context.Context, window rules.Window) ([]rules.ClaimCount, error)
	Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error)
	KnownRepos(ctx context.Context) ([]string, error)
	KnownVerbs(ctx context.Context) ([]string, error)
	ObjectsNumbered(ctx context.Context, number string) ([]string, error)
}

// View is one register at one commit, from its sources or from the index. It is not safe for concurrent use.
type View struct {
	Settings
	// Now is when ages run until.
	Now time.Time

	lines Lines
	// answers may have to derive them first, so it is called only by a question that needs them.
	answers    func(context.Context) (Answers, error)
	repos      register.Repos
	aliasFiles []workspace.AliasFile

	// Several questions of one page or card share these.
	directory    *rules.Directory
	states       []record.LaneState
	held         map[string][]Hold // by lane, or "" for all
	unsettled    *record.Set
	during       *record.Set
	duringWindow rules.Window
}

// Question is a read, with its parameters.
type Question[T any] func(context.Context, *View) (Answer[T], error)

// Answer is complete before any of it is shown, so a failing index leaves no partial output.
type Answer[T any] struct {
	Items []T
	// Warnings are the shell's own lines, and Notes are ours.
	Warnings, Notes []string
	// Nothing is what to say if there are no items.
	Nothing string
	// Verdict is set by the questions about one object.
	Verdict *Verdict

	Origin Origin
	Now    time.Time
}

// Directory knows every lane by any of its names.
func (v *View) Directory(ctx context.Context) (rules.Directory, error) {
	if v.directory == nil {
		directory, err := v.lines.Directory(ctx)
		if err != nil {
			return directory, err
		}
		v.directory = &directory
	}
	return *v.directory, nil
}

// load calls one method of the view's Answers.
func load[T any](ctx context.Context, v *View, method func(Answers) (T, error)) (T, error) {
	answers, err := v.answers(ctx)
	if err != nil {
		var none T
		return none, err
	}
	return method(answers)
}

func (v *View) laneStates(ctx context.Context) (_ []record.LaneState, err error) {
	if v.states == nil {
		v.states, err = load(ctx, v, func(a Answers) ([]record.LaneState, error) { return a.LaneStates(ctx) })
	}
	return v.states, err
}

func (v *View) loadUnsettled(ctx context.Context) (record.Set, error) {
	if v.unsettled == nil {
		rows, err := load(ctx, v, func(a Answers) (record.Set, error) { return a.Unsettled(ctx) })
		if err != nil {
			return rows, err
		}
		v.unsettled = &rows
	}
	return *v.unsettled, nil
}

// Unknown is a name that the register has never seen. It is an answer, and no failure of the index.
type Unknown struct {
	What, Name, Nearest string
	// Otherwise is the next step if nothing is near.
	Otherwise string
}

func (u *Unknown) Error() string {
	if u.Nearest == "" {
		return fmt.Sprintf("unknown %s %s; %s", u.What, u.Name, u.Otherwise)
	}
	return fmt.Sprintf("unknown %s %s; did you mean %s?", u.What, u.Name, u.Nearest)
}

func unknown(what, name string, known []string, otherwise string) error {
	slices.Sort(known) // the first of equally near ones wins
	return fault.NotFound.Errorf("%w", &Unknown{what, name, rules.Nearest(name, known), otherwise})
}

// FindLane follows a typed name through the aliases.
func (v *View) FindLane(ctx context.Context, typed string) (rules.Identity, error) {
	directory, err := v.Directory(ctx)
	if err != nil {
		return rules.Identity{}, err
	}
	lane, found := directory.Find(typed)
	if !found {
		return lane, unknownLane(typed, directory)
	}
	return lane, nil
}

func unknownLane(typed string, directory rules.Directory) error {
	return unknown("lane", typed, directory.All(), "`lanes-index lanes --closed` lists them all")
}

// laneName is FindLane for a filter, where the empty name is any lane. It also
// knows a lane that has neither row nor log, and has written in LANES.md.
func (v *View) laneName(ctx context.Context, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	lane, notFound := v.FindLane(ctx, typed)
	if fault.KindOf(notFound) != fault.NotFound {
		return lane.Name, notFound
	}
	name := v.directory.Present(register.Sanitize(typed))
	events, err := v.events(ctx, rules.EventFilter{Lane: name, Window: rules.AllTime, Limit: 1})
	if err == nil && len(events) == 0 {
		err = notFound
	}
	return name, err
}

// repoName is a typed repository as the answers have it.
func (v *View) repoName(typed string) string { return v.repos.Key(register.Sanitize(typed)) }

// checkRepo fails if the register has never seen a typed repository. A question
// calls it when it has found nothing, so that a typo does not read as all clear.
func (v *View) checkRepo(ctx context.Context, typed string) error {
	if typed == "" {
		return nil
	}
	repo := v.repoName(typed)
	events, err := v.events(ctx, rules.EventFilter{Repo: repo, Window: rules.AllTime, Limit: 1})
	if err != nil || len(events) > 0 {
		return err
	}
	known, err := load(ctx, v, func(a Answers) ([]string, error) { return a.KnownRepos(ctx) })
	if err != nil {
		return err
	}
	states, err := v.laneStates(ctx)
	for _, state := range states {
		if state.Home != nil {
			known = append(known, *state.Home)
		}
	}
	for alias, target := range v.repos {
		known = append(known, alias, register.Fold(target))
	}
	if err != nil || slices.Contains(known, repo) {
		return err
	}
	return unknown("repository", typed, known, "write it as owner/repo, or as an alias in "+register.ReposPath)
}

// where returns the items that pass, and leaves the list, which may be shared, as it is.
func where[T any](items []T, pass func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if pass(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// matches is true for an empty filter.
func matches(filter, value string) bool { return filter == "" || filter == value }
