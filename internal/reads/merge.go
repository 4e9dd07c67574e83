package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file has how each question's answers are put together. None of them asks anything of a register anew,
// but for what lies between registers.

// gather lists some items of every part, each marked with its register.
func gather[T, Item any](parts []part[T], items func(part[T]) []Item, mark func(*View, Item) Item) []Item {
	all := []Item{}
	for _, p := range parts {
		for _, item := range items(p) {
			all = append(all, mark(p.view, item))
		}
	}
	return all
}

func itemsOf[T any](p part[T]) []T { return p.Items }

// listing is the merge of a plain list, in an order or else register by register.
func listing[T any](mark func(*View, T) T, order func(a, b T) int) merge[T] {
	return func(_ context.Context, _ *Team, parts []part[T], merged *Answer[T]) error {
		merged.Items = gather(parts, itemsOf, mark)
		if order != nil {
			slices.SortStableFunc(merged.Items, order)
		}
		return nil
	}
}

var (
	mergeHolds    = listing((*View).markHold, func(a, b Hold) int { return cmp.Compare(a.Object, b.Object) })
	mergeLanes    = listing((*View).markLane, newestFirst)
	mergeLandings = listing((*View).markLanding, byKind)
	mergeConcerns = listing((*View).markConcern, byUrgency)
	mergeMatches  = listing((*View).markMatch, nil)
	mergeProblems = listing((*View).markProblem, nil)
)

func (q History) merge(ctx context.Context, t *Team, parts []part[HistoryLine], merged *Answer[HistoryLine]) error {
	if q.Lane != "" {
		return listing((*View).markHistoryLine, nil)(ctx, t, parts, merged)
	}
	return listing((*View).markHistoryLine, func(a, b HistoryLine) int { return rules.ByStamp(a.Act, b.Act) })(ctx, t, parts, merged)
}

// interleave merges events by time, and keeps each register's own order, which in an object's history is that of its files.
func interleave[T any](parts []part[T], events func(part[T]) []TimelineItem) []TimelineItem {
	type timed struct {
		TimelineItem
		reached int64
	}
	type place struct {
		source, file string
		ordinal      int64
	}
	var all []timed
	seen := map[place]bool{} // a line can be about two spellings of one repository
	for _, p := range parts {
		reached := rules.AllTime.Since
		for _, event := range events(p) {
			reached = max(reached, event.SortEpoch)
			if at := (place{p.view.source, event.File, event.Ordinal}); !seen[at] {
				seen[at], all = true, append(all, timed{p.view.markEvent(event), reached})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.reached, b.reached) })
	merged := make([]TimelineItem, len(all))
	for i, event := range all {
		merged[i] = event.TimelineItem
	}
	return merged
}

// latest keeps the last so many, or all for 0.
func latest(events []TimelineItem, limit int) []TimelineItem {
	if limit <= 0 {
		return events
	}
	return events[max(len(events)-limit, 0):]
}

func (q Timeline) merge(_ context.Context, _ *Team, parts []part[TimelineItem], merged *Answer[TimelineItem]) error {
	all := interleave(parts, itemsOf)
	merged.Items = latest(all, record.Value(q.Limit))
	merged.Cut = len(merged.Items) < len(all) || slices.ContainsFunc(parts, func(p part[TimelineItem]) bool { return p.Cut })
	if merged.Cut {
		merged.Notes = append(merged.Notes, q.cutNote())
	}
	return nil
}

func mergeWho(_ context.Context, t *Team, parts []part[Hold], merged *Answer[Hold]) error {
	merged.Items = gather(parts, itemsOf, (*View).markHold)
	merged.Verdict = t.verdictOn(rules.ParseObject(parts[0].Verdict.Object, parts[0].view.shared), merged.Items)
	merged.Incomplete = merged.Verdict.Word == NotKnown
	return nil
}

// verdictOn also writes the verdict into the lines, so that a program cannot read FREE off one register's.
func (t *Team) verdictOn(object rules.Object, lines []Hold) *Verdict {
	short := t.snapshot.ShortNames()
	named := slices.Clone(lines)
	for i, line := range named {
		named[i].Lane = short[line.Source] + "/" + strings.TrimPrefix(line.Lane, line.Label)
	}
	verdict := verdictOn(object, named)
	holders := lists.Where(lines, func(h Hold) bool { return h.Holds })
	verdict.Conflict = len(lists.Distinct(holders, func(h Hold) string { return h.Source + " " + h.PresentLane })) > 1
	if verdict.Word == Free && len(t.leftOut) > 0 {
		verdict.Word = NotKnown
	}
	for i := range lines {
		lines[i].Verdict = verdict.Word
	}
	return verdict
}

// sum adds up the rows of one name, and takes the percentiles anew over all their landings.
func sum(rows []Figures) []Figures {
	t := tally{figures: map[string]*Figures{}}
	for _, row := range rows {
		total := t.of(row.Name)
		total.Source = AllSources
		total.Landed += row.Landed
		total.LandedUnmatched += row.LandedUnmatched
		total.Claims += row.Claims
		total.Takeovers += row.Takeovers
		total.durations, total.freezes = append(total.durations, row.durations...), append(total.freezes, row.freezes...)
	}
	return t.finish()
}

func (q Report) merge(_ context.Context, _ *Team, parts []part[Figures], merged *Answer[Figures]) error {
	if q.By == "lane" {
		merged.Items = gather(parts, itemsOf, func(v *View, f Figures) Figures {
			f.From, f.Name = v.from(), v.label+f.Name
			return f
		})
	} else {
		merged.Items = sum(gather(parts, itemsOf, func(v *View, f Figures) Figures {
			f.Name = v.shared.Root(f.Name)
			return f
		}))
	}
	slices.SortStableFunc(merged.Items, busiestFirst)
	return nil
}

// Ambiguous is a bare name that fits lanes of several registers.
type Ambiguous struct {
	Typed string
	Lanes []string
}

func (a *Ambiguous) Error() string {
	return fmt.Sprintf("%s fits several lanes; type one of %s", a.Typed, strings.Join(a.Lanes, ", "))
}

// onlyLane fails unless the parts, each about a lane, are about the same one.
func onlyLane[T any](typed string, parts []part[T], lane func(T) string) error {
	lanes := lists.Distinct(parts, func(p part[T]) string { return p.view.short + "/" + lane(p.Items[0]) })
	if len(lanes) > 1 {
		return fault.BadInput.Errorf("%w", &Ambiguous{typed, lanes})
	}
	return nil
}

// ofOneType keeps the parts that take a word for the same kind of thing: a lane, if any does.
func ofOneType[T any](parts []part[T], subject func(T) Subject) []part[T] {
	byType := lists.GroupBy(parts, func(p part[T]) string { return subject(p.Items[0]).Type })
	if lanes := byType[LaneSubject]; len(lanes) > 0 {
		return lanes
	}
	return byType[subject(parts[0].Items[0]).Type]
}

func (q Show) merge(ctx context.Context, t *Team, parts []part[Card], merged *Answer[Card]) error {
	parts = ofOneType(parts, func(c Card) Subject { return c.Subject })
	card, first := parts[0].Items[0], parts[0].view
	card.Source = AllSources
	card.Lanes = gather(parts, func(p part[Card]) []Lane { return p.Items[0].Lanes }, (*View).markLane)
	card.Holds = gather(parts, func(p part[Card]) []Hold { return p.Items[0].Holds }, (*View).markHold)
	card.Landings = gather(parts, func(p part[Card]) []Landing { return p.Items[0].Landings }, (*View).markLanding)
	card.Attention = gather(parts, func(p part[Card]) []Finding { return p.Items[0].Attention }, (*View).markConcern)
	slices.SortStableFunc(card.Attention, byUrgency)
	card.Events = latest(interleave(parts, func(p part[Card]) []TimelineItem { return p.Items[0].Events }), cmp.Or(q.Events, 10))
	card.Rulings = interleave(parts, func(p part[Card]) []TimelineItem { return p.Items[0].Rulings })
	card.Linked = gather(parts, func(p part[Card]) []Linked { return p.Items[0].Linked }, func(v *View, l Linked) Linked {
		l.From = v.from()
		return l
	})
	switch card.Type {
	case LaneSubject:
		if err := onlyLane(q.What, parts, func(c Card) string { return c.Name }); err != nil {
			return err
		}
		card.From, card.Name = first.from(), first.label+card.Name
	case ObjectSubject:
		card.Verdict = t.verdictOn(rules.ParseObject(card.Name, first.shared), card.Holds)
		card.Name, card.State, merged.Incomplete = card.Verdict.Object, card.Verdict.Word, card.Verdict.Word == NotKnown
		if err := t.judgeLinked(ctx, card.Linked); err != nil {
			return err
		}
	case RepoSubject:
		card.Name = first.shared.Root(card.Name)
		if slices.ContainsFunc(parts, func(p part[Card]) bool { return p.Items[0].State == Frozen }) {
			card.State = Frozen
		} else if len(t.leftOut) > 0 {
			card.State = "not known to be frozen"
		}
	}
	merged.Items = []Card{card}
	return nil
}

// judgeLinked asks all the registers about what one has linked and does not hold.
func (t *Team) judgeLinked(ctx context.Context, linked []Linked) error {
	for i := range linked {
		if linked[i].Verdict != Free {
			continue
		}
		who, err := AskTeam(ctx, t, Who{linked[i].Object}.Ask)
		if err != nil {
			return err
		}
		linked[i].Verdict = who.Verdict.Word
	}
	return nil
}

func (q Incidents) merge(ctx context.Context, t *Team, parts []part[incident.Incident], merged *Answer[incident.Incident]) error {
	across, err := t.incidentsAcross(ctx, t.Now.Add(-breachesLast), q.Repo)
	if err != nil {
		return err
	}
	across, _ = Incidents{Kind: q.Kind}.among(across, "", "")
	if q.Lane != "" {
		lanes := lists.Distinct(parts, func(p part[incident.Incident]) string {
			return p.view.short + "/" + p.view.directory.Present(p.view.bare(q.Lane))
		})
		across = lists.Where(across, func(i incident.Incident) bool { return slices.ContainsFunc(lanes, i.Involves) })
	}
	merged.Items = append(onceEach(gather(parts, itemsOf, (*View).markIncident)), across...)
	incident.Sort(merged.Items)
	merged.Nothing = q.nothing("when each register was indexed")
	return nil
}

// onceEach drops the second telling of an incident that is in two spellings of a repository.
func onceEach(incidents []incident.Incident) []incident.Incident {
	seen := map[string]bool{}
	return lists.Where(incidents, func(i incident.Incident) bool {
		first := !seen[i.ID]
		seen[i.ID] = true
		return first
	})
}

func (q Brief) merge(ctx context.Context, t *Team, parts []part[LaneBrief], merged *Answer[LaneBrief]) error {
	if err := onlyLane(q.Lane, parts, func(b LaneBrief) string { return b.Lane }); err != nil {
		return err
	}
	b, v := parts[0].Items[0], parts[0].view
	across, err := t.incidentsAcross(ctx, t.Now.Add(-breachesLast), q.Repo)
	if err != nil {
		return err
	}
	named := v.short + "/" + b.Lane
	b.From, b.Lane = v.from(), v.label+b.Lane
	b.Holds = gather(parts, func(p part[LaneBrief]) []Hold { return p.Items[0].Holds }, (*View).markHold)
	b.Events = interleave(parts, func(p part[LaneBrief]) []TimelineItem { return p.Items[0].Events })
	b.Rulings = interleave(parts, func(p part[LaneBrief]) []TimelineItem { return p.Items[0].Rulings })
	b.Landings = gather(parts, func(p part[LaneBrief]) []Landing { return p.Items[0].Landings }, (*View).markLanding)
	b.Incidents = onceEach(gather(parts, func(p part[LaneBrief]) []incident.Incident { return p.Items[0].Incidents }, (*View).markIncident))
	b.Incidents = append(b.Incidents, lists.Where(across, func(i incident.Incident) bool { return i.Involves(named) })...)
	incident.Sort(b.Incidents)
	for _, other := range t.others(v) {
		landings, err := other.openIn(ctx, t.rootsOf(v, b.repos))
		if err != nil {
			return err
		}
		for _, landing := range landings {
			b.Landings = append(b.Landings, other.markLanding(landing))
		}
	}
	b.Unread = append(b.Unread, t.unread()...)
	merged.Items = []LaneBrief{b}
	return nil
}

func (t *Team) unread() (parts []string) {
	for _, left := range t.leftOut {
		parts = append(parts, left.Source+", which needs a sync")
	}
	return parts
}

func (q Lead) merge(ctx context.Context, t *Team, parts []part[LeadBrief], merged *Answer[LeadBrief]) error {
	since, _ := q.since(parts[0].view) // it has been read once already
	across, err := t.incidentsAcross(ctx, q.breachesSince(parts[0].view), q.Repo)
	b := LeadBrief{From: From{Source: AllSources}, Since: register.Stamp(since), Incidents: []Marked{}}
	b.Repos = addUp(gather(parts, func(p part[LeadBrief]) []RepoLandings { return p.Items[0].Repos }, func(v *View, row RepoLandings) RepoLandings {
		row.Name = v.shared.Root(row.Name)
		return row
	}))
	b.Takeovers = interleave(parts, func(p part[LeadBrief]) []TimelineItem { return p.Items[0].Takeovers })
	b.Rulings = interleave(parts, func(p part[LeadBrief]) []TimelineItem { return p.Items[0].Rulings })
	b.Lanes = interleave(parts, func(p part[LeadBrief]) []TimelineItem { return p.Items[0].Lanes })
	b.Unread = gather(parts, func(p part[LeadBrief]) []string { return p.Items[0].Unread }, func(v *View, text string) string { return v.short + ": " + text })
	b.Unread = append(b.Unread, t.unread()...)
	for _, p := range parts {
		b.ToTidy += p.Items[0].ToTidy
		for _, i := range p.Items[0].Incidents {
			across = append(across, p.view.markIncident(i.Incident))
		}
	}
	incident.Sort(across)
	b.addIncidents(onceEach(across), "", since)
	merged.Items = []LeadBrief{b}
	return err
}
