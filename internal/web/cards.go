package web

import (
	"context"

	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/rules"
)

// subjectCard holds the data that a lane's page, a repository's page and an object's page all have. Its lists of holds
// and incidents are cut to fit a page.
type subjectCard struct {
	reads.Card
	Notes []notice
	Holds firstFew[reads.Hold]
	// Incidents holds the incidents about a repository or an object. A lane's incidents are in its brief instead.
	Incidents firstFew[incidentCard]
	// Rows holds the subject's events, oldest first.
	Rows []eventRow
}

// loadSubjectCard loads what `show` says of the lane, repository or object that the URL names, with its latest
// maxEvents events.
func loadSubjectCard(ctx context.Context, v *visit, subjectType string, maxEvents int) (subjectCard, error) {
	answer, err := ask(ctx, v, reads.Show{What: v.subjectName(), Type: subjectType, Events: maxEvents, Linked: true}.Ask)
	if err != nil {
		return subjectCard{}, err
	}
	found := answer.Items[0]
	rows, err := v.timelineRows(ctx, found.Events)
	var incidents []incident.Incident
	if err == nil && subjectType != reads.LaneSubject {
		incidents, err = v.view.IncidentsAbout(ctx, found.Subject)
		found.Holds = v.clearFalseConflicts(found.Holds, incidents)
	}
	return subjectCard{found, v.notices(answer.Notes), takeFirstFew(v, "holds", found.Holds, pageSize), v.incidentCards("incidents", incidents, 12), rows}, err
}

// clearFalseConflicts returns copies of the holds, with Conflict cleared unless one of the incidents is a collision on
// the hold's object. The toolkit calls even an ordinary takeover a conflict, and the page would otherwise show a
// conflict for which it has no incident.
func (v *visit) clearFalseConflicts(holds []reads.Hold, incidents []incident.Incident) []reads.Hold {
	collides := map[string]bool{}
	for _, i := range incidents {
		if i.Kind == incident.Collision {
			collides[rules.ParseObject(i.Objects[0], v.view.Registers).Key] = true
		}
	}
	return lists.Map(holds, func(hold reads.Hold) reads.Hold {
		hold.Hold = new(*hold.Hold)
		hold.Conflict = hold.Conflict && collides[hold.Key()]
		return hold
	})
}

// allEvents is the limit that makes loadSubjectCard load every event.
const allEvents = -1

type repoPage struct {
	subjectCard
	Lanes    firstFew[laneRow]
	Landings openLandingList
	Queued   firstFew[reads.Landing]
	Strip    repoWeekChart
	Timeline []eventRow
	// Earlier is the URL of a longer timeline of the repository, with the events of every register.
	Earlier string
	// EarlierLeavesMemberView is true if the Earlier link leaves a member's view for the team's view.
	EarlierLeavesMemberView bool
}

func loadRepo(ctx context.Context, v *visit) (p repoPage, err error) {
	p.subjectCard, err = loadSubjectCard(ctx, v, reads.RepoSubject, 50)
	if err != nil {
		return p, err
	}
	days := daysUpTo(v.view.Now.In(v.zone), 7)
	week := rules.Window{Since: days[0].Since, Until: v.view.Now.Unix() + 1}
	history, err := v.view.MainHistory(ctx, p.Name, week)
	if err != nil {
		return p, err
	}
	timelineLinks := v.links
	if p.EarlierLeavesMemberView = v.view.Member != nil; p.EarlierLeavesMemberView {
		timelineLinks = timelineLinks.forSource(open.AllSources)
	}
	p.Earlier = timelineLinks.To("/timeline", "repo", p.Name, "limit", "500") + "#list"
	roster, err := v.loadLaneLookup(ctx)
	p.Lanes, p.Landings = takeFirstFew(v, "lanes", laneRows(p.Card.Lanes, roster), pageSize), newOpenLandingList(v, "landings", p.Card.Landings, pageSize)
	p.Queued, p.Strip, p.Timeline = takeFirstFew(v, "queued", p.Card.Queued, pageSize), newRepoWeekChart(v, history.StintsOn(p.Name), days), latestFirst(p.Rows)
	return p, err
}
