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
	"lanes-index/internal/incident"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

// View is one register at one commit, from its sources or from the index. It is not safe for concurrent use.
type View struct {
	Settings
	// Now is when ages run until.
	Now time.Time

	source, commit string
	// index is set for a view of the index, which alone answers the dashboard's own questions.
	index *store.Records
	// label stands before a lane's name in a sentence, where several registers are shown together.
	label string
	// amongOthers means that the store has other registers, and membership is set while they are asked together.
	amongOthers bool
	membership
	rows       Rows
	repos      register.Repos
	aliasFiles []workspace.AliasFile
	// checkout is nil if there is none, or the view is of the past.
	checkout *workspace.Workspace

	// Several questions of one page or card share these.
	directory    *rules.Directory
	states       []record.LaneState
	held         map[string][]Hold // by lane, or "" for all
	unsettled    *record.Set
	allFacts     *incident.Facts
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
	// Cut means that a limit left some out.
	Cut bool
	// Verdict is set by the questions about one object.
	Verdict *Verdict

	Origin Origin
	Now    time.Time
	// Incomplete means that it has found nothing, or a FREE, while a register could not answer.
	Incomplete bool

	// merge makes one answer of those that several registers gave to this question.
	merge merge[T]
	// elsewhere, if set, says what other registers have that bears on this answer.
	elsewhere func(context.Context, *Team) ([]string, error)
	// unlessKnownElsewhere are notes that a merge keeps only if every register has them.
	unlessKnownElsewhere []string
}

// Directory knows every lane by any of its names.
func (v *View) Directory(ctx context.Context) (rules.Directory, error) {
	if v.directory == nil {
		directory, err := v.rows.Directory(ctx)
		if err != nil {
			return directory, err
		}
		v.directory = &directory
	}
	return *v.directory, nil
}

func (v *View) laneStates(ctx context.Context) (_ []record.LaneState, err error) {
	if v.states == nil {
		v.states, err = v.rows.LaneStates(ctx)
	}
	return v.states, err
}

func (v *View) loadUnsettled(ctx context.Context) (record.Set, error) {
	if v.unsettled == nil {
		rows, err := v.rows.Unsettled(ctx)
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
func (v *View) FindLane(ctx context.Context, typed string) (rules.LaneLogs, error) {
	directory, err := v.Directory(ctx)
	if err != nil {
		return rules.LaneLogs{}, err
	}
	lane, found := directory.Find(v.bare(typed))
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
	name := v.directory.Present(register.Sanitize(v.bare(typed)))
	events, err := v.events(ctx, rules.EventFilter{Lane: name, Window: rules.AllTime, Limit: 1})
	if err == nil && len(events) == 0 {
		err = notFound
	}
	return name, err
}

// repoName is a typed repository as the answers have it.
func (v *View) repoName(typed string) string {
	return v.repos.Key(v.spelling(register.Sanitize(typed)))
}

// checkRepo fails if the register has never seen a typed repository. A question
// calls it when it has found nothing, so that a typo does not read as all clear.
func (v *View) checkRepo(ctx context.Context, typed string) error {
	if typed == "" {
		return nil
	}
	repo := v.repoName(typed)
	seen, err := v.rows.HasEventIn(ctx, repo)
	if err != nil || seen {
		return err
	}
	known, err := v.rows.KnownRepos(ctx)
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

// matches is true for an empty filter.
func matches(filter, value string) bool { return filter == "" || filter == value }
