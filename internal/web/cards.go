package web

import (
	"context"

	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/rules"
)

// card is a lane, a repository or an object, cut to fit a page.
type card struct {
	reads.Card
	Notes []notice
	Holds firstFew[reads.Hold]
	// Incidents are those about a repository or an object. A lane's are in its brief.
	Incidents firstFew[incidentCard]
	// Rows are its events, oldest first.
	Rows []eventRow
}

func loadCard(ctx context.Context, v *visit, subject string, events int) (card, error) {
	answer, err := ask(ctx, v, reads.Show{What: v.name(), Type: subject, Events: events, Linked: true}.Ask)
	if err != nil {
		return card{}, err
	}
	found := answer.Items[0]
	rows, err := v.timeline(ctx, found.Events)
	var incidents []incident.Incident
	if err == nil && subject != reads.LaneSubject {
		incidents, err = v.view.IncidentsAbout(ctx, found.Subject)
		found.Holds = v.markedAsIncidents(found.Holds, incidents)
	}
	return card{found, v.notices(answer.Notes), few(v, "holds", found.Holds, pageSize), v.incidentCards("incidents", incidents, 12), rows}, err
}

// markedAsIncidents returns copies of some holds that are marked as a conflict only if they are in a collision.
// The toolkit also takes an ordinary takeover for one, and a page gives one answer.
func (v *visit) markedAsIncidents(holds []reads.Hold, incidents []incident.Incident) []reads.Hold {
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

const allEvents = -1

type repoPage struct {
	card
	Lanes    firstFew[laneRow]
	Landings openList
	Queued   firstFew[reads.Landing]
	Strip    strip
	Timeline []eventRow
	// Earlier leads to the rest of its events, whichever registers wrote them.
	Earlier string
	// OfAll means that this link leaves a member's view.
	OfAll bool
}

func loadRepo(ctx context.Context, v *visit) (p repoPage, err error) {
	p.card, err = loadCard(ctx, v, reads.RepoSubject, 50)
	if err != nil {
		return p, err
	}
	days := daysUpTo(v.view.Now.In(v.zone), 7)
	week := rules.Window{Since: days[0].Since, Until: v.view.Now.Unix() + 1}
	history, err := v.view.MainHistory(ctx, p.Name, week)
	if err != nil {
		return p, err
	}
	to := v.links
	if p.OfAll = v.view.Member != nil; p.OfAll {
		to = to.in(open.AllSources)
	}
	p.Earlier = to.To("/timeline", "repo", p.Name, "limit", "500") + "#list"
	known, err := v.roll(ctx)
	p.Lanes, p.Landings = few(v, "lanes", laneRows(p.Card.Lanes, known), pageSize), newOpenList(v, "landings", p.Card.Landings, pageSize)
	p.Queued, p.Strip, p.Timeline = few(v, "queued", p.Card.Queued, pageSize), newStrip(v, history.StintsOn(p.Name), days), latestFirst(p.Rows)
	return p, err
}
