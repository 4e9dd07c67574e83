package reads

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/follow"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Incidents asks for the open incidents, each of which is something that somebody has to do.
type Incidents struct {
	// ID selects the one incident with that id, whatever its level and register.
	ID                      string
	Lane, Repo, Kind, Level string
	// All also lists the incidents of level tidy, unless Level asks for a different level.
	All bool
	// Trees holds the worktrees in which to look for unsaved work. If it is nil, unsaved work is not looked for.
	Trees *Trees
}

// IncidentKinds returns the name of every kind of incident.
func IncidentKinds() []string {
	return lists.Distinct(incident.Kinds, func(kind incident.Kind) string { return string(kind) })
}

// IncidentLevels returns the name of every level of incident.
func IncidentLevels() []string {
	return lists.Map(incident.Levels, func(level incident.Level) string { return string(level) })
}

// breachLifetime is how long a pull request that landed inside a freeze remains an incident.
const breachLifetime = 24 * time.Hour

// Ask returns the matching incidents, most pressing first.
func (q Incidents) Ask(ctx context.Context, v *View) (Answer[incident.Incident], error) {
	answer, _, err := q.find(ctx, v)
	return answer, err
}

// unfilteredIncidents holds the facts that Incidents.find loaded, and all the incidents that follow from those facts
// before any filter is applied.
type unfilteredIncidents struct {
	facts finding.Facts
	all   []incident.Incident
}

// find answers the question, and also returns the facts and the unfiltered incidents behind the answer.
func (q Incidents) find(ctx context.Context, v *View) (answer Answer[incident.Incident], unfiltered unfilteredIncidents, _ error) {
	var facts finding.Facts
	if err := cmp.Or(checkChoice("kind", q.Kind, IncidentKinds()), checkChoice("level", q.Level, IncidentLevels())); err != nil {
		return answer, unfiltered, err
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err == nil {
		facts, err = v.Facts(ctx, wanted.lanes, v.Now.Add(-breachLifetime), q.Trees)
	}
	if err != nil {
		return answer, unfiltered, err
	}
	unfiltered = unfilteredIncidents{facts, incident.Group(facts)}
	matching := lists.Where(wanted.keepIncidents(unfiltered.all), func(i incident.Incident) bool {
		return matchesFilter(q.ID, i.ID) && matchesFilter(q.Kind, string(i.Kind)) && matchesFilter(q.Level, string(i.Level))
	})
	var toTidy, ofOthers int
	for _, i := range matching {
		isListed := q.ID != "" || q.All || q.Level != "" || i.Level != incident.Tidy
		switch {
		case q.ID == "" && !concernsMember(v.registerFilter(wanted), i):
			ofOthers += int(record.Flag(isListed))
		case isListed:
			answer.Items = append(answer.Items, i)
		default:
			toTidy++
		}
	}
	treeNotes := v.uncheckedWorktreeNotes(q.Trees, facts)
	answer.Notes = slices.Concat(countNote(MoreToTidy, toTidy), countNote(OthersHaveIncidents, ofOthers), treeNotes)
	if len(answer.Items) > 0 {
		return answer, unfiltered, nil
	}
	answer.EmptyMessage, answer.Incomplete = q.emptyMessage(v.describeFreshness(ctx), len(treeNotes) > 0), v.OthersUnread
	return answer, unfiltered, v.checkRepoIsKnown(ctx, q.Repo)
}

// concernsMember reports whether an incident concerns the member. If member is nil, every incident does.
func concernsMember(member *ident.Register, i incident.Incident) bool {
	return member == nil || i.Concerns(member)
}

// Overview is the content of the dashboard's overview page. In a member's view, Obstructions lists the freezes and
// landings that block some lane, and that are the member's own or block one of its lanes. They are listed even if they
// are too recent to be incidents.
type Overview struct {
	Incidents    []incident.Incident
	Obstructions []incident.Obstruction
}

// Overview answers the question for the overview page, with a single item. The item has Obstructions only in a member's
// view.
func (q Incidents) Overview(ctx context.Context, v *View) (Answer[Overview], error) {
	found, unfiltered, err := q.find(ctx, v)
	overview := Overview{Incidents: found.Items}
	if err == nil && v.Member != nil {
		overview.Obstructions = lists.Where(incident.Obstructions(unfiltered.facts), func(o incident.Obstruction) bool { return o.Concerns(v.Member) })
	}
	return Answer[Overview]{Notes: found.Notes, Items: []Overview{overview}}, err
}

// IncidentsAbout returns the incidents of every level about the repository or object that subject names. It covers the
// whole team even in a member's view, since repositories and objects belong to no one register.
func (v *View) IncidentsAbout(ctx context.Context, subject Subject) ([]incident.Incident, error) {
	_, unfiltered, err := Incidents{All: true}.find(ctx, v)
	if subject.Type == RepoSubject {
		return listFilter{repo: subject.Name}.keepIncidents(unfiltered.all), err
	}
	key := rules.ParseObject(subject.Name, v.Registers).Key
	return lists.Where(unfiltered.all, func(i incident.Incident) bool {
		return slices.ContainsFunc(i.Objects, func(object string) bool { return rules.ParseObject(object, v.Registers).Key == key })
	}), err
}

// SuccessorIncident finds the open incident that has replaced one that is no longer open, or returns nil if there is
// none. mark is a hash, from incident.Subject.ShortHash, of something that the old incident was about. The result is
// the first open incident about that same thing.
func (v *View) SuccessorIncident(ctx context.Context, mark string) (*incident.Incident, error) {
	_, unfiltered, err := Incidents{All: true}.find(ctx, v)
	for _, i := range unfiltered.all {
		if slices.ContainsFunc(i.Subjects, func(subject incident.Subject) bool { return subject.ShortHash() == mark }) {
			return &i, err
		}
	}
	return nil, err
}

// checkChoice fails unless typed is empty or is one of the choices. The parameter what names the option in the error.
func checkChoice(what, typed string, choices []string) error {
	if typed == "" || slices.Contains(choices, typed) {
		return nil
	}
	return fault.BadInput.Errorf("%w", unknownNameError(what, typed, choices, "the "+what+"s are "+strings.Join(choices, ", ")))
}

// keepIncidents returns the incidents, of any level, that name or block one of the filter's lanes and are at least
// partly in the filter's repository.
func (f listFilter) keepIncidents(all []incident.Incident) []incident.Incident {
	return lists.Where(all, func(i incident.Incident) bool {
		return (f.lanes == nil || slices.ContainsFunc(f.lanes, i.Involves)) && (f.repo == "" || i.IsIn(f.repo))
	})
}

// emptyMessage returns what to say when no incident was found. inDoubt means that some worktrees could not be checked.
func (q Incidents) emptyMessage(asOf string, inDoubt bool) string {
	switch {
	case q.Kind == string(incident.UnsavedWork) && q.Trees == nil:
		return "unsaved work is not looked for without --worktrees"
	case q.ID != "":
		return "no open incident has the id " + q.ID + ", as of " + asOf
	case inDoubt:
		return "no incident is known, as of " + asOf
	case q.Lane != "" || q.Repo != "" || q.Kind != "" || q.Level != "":
		return "no incident matches, as of " + asOf
	}
	return "nothing to do, as of " + asOf
}

// describeFreshness returns the words that follow "as of" in an empty answer, so that the reader can tell how far to
// trust that answer.
func (v *View) describeFreshness(ctx context.Context) string {
	if v.Commit == "" {
		return "when each register was indexed"
	}
	commit := "register@" + record.ShortSHA(v.Commit)
	if v.Checkout != nil {
		if fetched := v.Checkout.Repo().LastFetch(ctx, v.Checkout.Branch); fetched.IsZero() {
			commit += " (no fetch is on record)"
		} else {
			commit += " (fetched " + register.Stamp(fetched) + ")"
		}
	}
	if v.Member != nil {
		return commit + " and of when the other registers were indexed"
	}
	return commit
}

// AskForFollower answers the question for --follow. The answer's only item holds the incidents that are open now, and
// says what could not be read.
func (q Incidents) AskForFollower(ctx context.Context, v *View) (Answer[follow.Sighting], error) {
	found, unfiltered, err := q.find(ctx, v)
	facts := unfiltered.facts
	if err != nil {
		return Answer[follow.Sighting]{}, err
	}
	for _, breach := range facts.Breaches {
		// A merge inside a freeze stops being an incident after breachLifetime. HasPassed records that moment in
		// v.alarm, so that the follower wakes up then.
		facts.HasPassed(time.Unix(breach.Epoch+1, 0).Add(breachLifetime))
	}
	unread := follow.ReadFailures{
		Files:    lists.Map(facts.IllegibleFiles(), func(file finding.Unreadable) ident.Line { return file.Line }),
		TreesOf:  lists.Map(v.uncheckedWorktrees(q.Trees, facts), func(tree worktreeWithOwner) ident.Lane { return tree.owner }),
		AllTrees: q.Trees.readFailure() != nil,
	}
	inTouch := lists.Where(v.Registers, func(r *ident.Register) bool {
		return !slices.ContainsFunc(v.LeftOut, func(left LeftOut) bool { return left.Source == r.Source })
	})
	sighting := follow.NewSighting(found.Items, inTouch, unread, v.alarm.Time)
	sighting.Unfiltered = unfiltered.all
	return Answer[follow.Sighting]{Notes: found.Notes, Items: []follow.Sighting{sighting}}, nil
}
