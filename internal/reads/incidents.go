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

// Incidents asks what somebody has to do, most pressing first.
type Incidents struct {
	// ID asks for one, whatever its level and register.
	ID                      string
	Lane, Repo, Kind, Level string
	// All lists the tidy ones too, unless Level asks for another.
	All bool
	// Trees, if it is not nil, is where to look for unsaved work.
	Trees *Trees
}

// IncidentKinds spells the kinds.
func IncidentKinds() []string {
	return lists.Distinct(incident.Kinds, func(kind incident.Kind) string { return string(kind) })
}

// IncidentLevels spells the levels.
func IncidentLevels() []string {
	return lists.Map(incident.Levels, func(level incident.Level) string { return string(level) })
}

const breachesLast = 24 * time.Hour

// Ask is a Question.
func (q Incidents) Ask(ctx context.Context, v *View) (Answer[incident.Incident], error) {
	answer, _, err := q.find(ctx, v)
	return answer, err
}

// search is what finding the incidents went through: the facts, and all that they amount to before any filter.
type search struct {
	facts finding.Facts
	all   []incident.Incident
}

func (q Incidents) find(ctx context.Context, v *View) (answer Answer[incident.Incident], through search, _ error) {
	var facts finding.Facts
	if err := cmp.Or(checkChoice("kind", q.Kind, IncidentKinds()), checkChoice("level", q.Level, IncidentLevels())); err != nil {
		return answer, through, err
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err == nil {
		facts, err = v.Facts(ctx, wanted.lanes, v.Now.Add(-breachesLast), q.Trees)
	}
	if err != nil {
		return answer, through, err
	}
	through = search{facts, incident.Group(facts)}
	matching := lists.Where(wanted.among(through.all), func(i incident.Incident) bool {
		return matches(q.ID, i.ID) && matches(q.Kind, string(i.Kind)) && matches(q.Level, string(i.Level))
	})
	var toTidy, ofOthers int
	for _, i := range matching {
		isListed := q.ID != "" || q.All || q.Level != "" || i.Level != incident.Tidy
		switch {
		case q.ID == "" && !concerns(v.memberFor(wanted), i):
			ofOthers += int(record.Flag(isListed))
		case isListed:
			answer.Items = append(answer.Items, i)
		default:
			toTidy++
		}
	}
	doubts := v.doubtTrees(q.Trees, facts)
	answer.Notes = slices.Concat(counting(MoreToTidy, toTidy), counting(OthersHaveIncidents, ofOthers), doubts)
	if len(answer.Items) > 0 {
		return answer, through, nil
	}
	answer.Nothing, answer.Incomplete = q.nothing(v.asOf(ctx), len(doubts) > 0), v.OthersUnread
	return answer, through, v.checkRepo(ctx, q.Repo)
}

// concerns is true for any incident if the member is nil.
func concerns(member *ident.Register, i incident.Incident) bool {
	return member == nil || i.Concerns(member)
}

// Overview is the incidents that concern a member, and the freezes and landings that do, however young they are.
type Overview struct {
	Incidents    []incident.Incident
	Obstructions []incident.Obstruction
}

// Overview is Ask for a page, with one item. It has Obstructions only in a member's view.
func (q Incidents) Overview(ctx context.Context, v *View) (Answer[Overview], error) {
	found, through, err := q.find(ctx, v)
	overview := Overview{Incidents: found.Items}
	if err == nil && v.Member != nil {
		overview.Obstructions = lists.Where(incident.Obstructions(through.facts), func(o incident.Obstruction) bool { return o.Concerns(v.Member) })
	}
	return Answer[Overview]{Notes: found.Notes, Items: []Overview{overview}}, err
}

// IncidentsAbout returns the team's incidents, of every level, about a card's repository or object, since those belong to nobody.
func (v *View) IncidentsAbout(ctx context.Context, subject Subject) ([]incident.Incident, error) {
	_, through, err := Incidents{All: true}.find(ctx, v)
	if subject.Type == RepoSubject {
		return filter{repo: subject.Name}.among(through.all), err
	}
	key := rules.ParseObject(subject.Name, v.Registers).Key
	return lists.Where(through.all, func(i incident.Incident) bool {
		return slices.ContainsFunc(i.Objects, func(object string) bool { return rules.ParseObject(object, v.Registers).Key == key })
	}), err
}

// Successor returns the open incident that has a subject with a mark, if there is one.
func (v *View) Successor(ctx context.Context, mark string) (*incident.Incident, error) {
	_, through, err := Incidents{All: true}.find(ctx, v)
	for _, i := range through.all {
		if slices.ContainsFunc(i.Subjects, func(subject incident.Subject) bool { return subject.Mark() == mark }) {
			return &i, err
		}
	}
	return nil, err
}

// checkChoice lets an empty one pass.
func checkChoice(what, typed string, choices []string) error {
	if typed == "" || slices.Contains(choices, typed) {
		return nil
	}
	return fault.BadInput.Errorf("%w", unknown(what, typed, choices, "the "+what+"s are "+strings.Join(choices, ", ")))
}

// among keeps the incidents of every level that name or block one of the lanes, and of which some part is in the repository.
func (f filter) among(all []incident.Incident) []incident.Incident {
	return lists.Where(all, func(i incident.Incident) bool {
		return (f.lanes == nil || slices.ContainsFunc(f.lanes, i.Involves)) && (f.repo == "" || i.IsIn(f.repo))
	})
}

func (q Incidents) nothing(asOf string, inDoubt bool) string {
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

// asOf says how far an answer of nothing can be trusted.
func (v *View) asOf(ctx context.Context) string {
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

// AskForFollower is Ask for a follower, with one item.
func (q Incidents) AskForFollower(ctx context.Context, v *View) (Answer[follow.Sighting], error) {
	found, through, err := q.find(ctx, v)
	facts := through.facts
	if err != nil {
		return Answer[follow.Sighting]{}, err
	}
	for _, breach := range facts.Breaches {
		facts.HasPassed(time.Unix(breach.Epoch+1, 0).Add(breachesLast)) // it is then no longer loaded
	}
	unread := follow.Unread{
		Files:    lists.Map(facts.IllegibleFiles(), func(file finding.Unreadable) ident.Line { return file.Line }),
		TreesOf:  lists.Map(v.treesInDoubt(q.Trees, facts), func(tree ownedTree) ident.Lane { return tree.owner }),
		AllTrees: q.Trees.failure() != nil,
	}
	inTouch := lists.Where(v.Registers, func(r *ident.Register) bool {
		return !slices.ContainsFunc(v.LeftOut, func(left LeftOut) bool { return left.Source == r.Source })
	})
	sighting := follow.NewSighting(found.Items, inTouch, unread, v.alarm.Time)
	sighting.Unfiltered = through.all
	return Answer[follow.Sighting]{Notes: found.Notes, Items: []follow.Sighting{sighting}}, nil
}
