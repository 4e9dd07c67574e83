package web

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

type homePage struct {
	Incidents, ToTidy firstFew[incidentCard]
	// InDoubt is that of the visit.
	InDoubt bool
	Notes   []notice
	// Obstructions are those that concern a member.
	Obstructions firstFew[obstructionRow]
	// Findings has each kind of attention, for a link to its page.
	Findings         []findingGroup
	Landing, Freezes openList
	Activity         chart
	Text             string
	Choices          []choice
	Lanes            paged[laneRow]
	// Whose names the member, and OthersOpen tells of the landings and freezes of other registers.
	Whose      string
	OthersOpen []notice
	// ClosedMatches counts the lanes that only the state filter hides. ShowAll leads to them.
	ClosedMatches int
	ShowAll       string
}

type laneRow struct {
	reads.Lane
	Owner string
}

// FirstHolds is as many as a row has room for.
func (r laneRow) FirstHolds() firstFew[reads.Hold] {
	shown := lists.First(r.Held, 2)
	return firstFew[reads.Hold]{Items: shown, More: len(r.Held) - len(shown)}
}

// reposOf has a lane's home, and where it holds something.
func reposOf(lane reads.Lane) []string {
	return append(lists.Map(lane.Held, reads.Hold.Repo), register.Fold(record.Value(lane.Home)))
}

func laneRows(lanes []reads.Lane, known roll) []laneRow {
	rows := make([]laneRow, len(lanes))
	for i, lane := range lanes {
		rows[i] = laneRow{lane, known.lanes[lane.Lane].owner}
	}
	return rows
}

func loadHome(ctx context.Context, v *visit) (p homePage, _ error) {
	overview, err := reads.Incidents{All: true}.Overview(ctx, v.view.View)
	if err != nil {
		return p, err
	}
	incidents := overview.Items[0].Incidents
	needed := len(incidents) // the tidy ones come last
	if at := slices.IndexFunc(incidents, func(i incident.Incident) bool { return i.Level == incident.Tidy }); at >= 0 {
		needed = at
	}
	p.Incidents, p.ToTidy = v.incidentCards("incidents", incidents[:needed], noLimit), v.incidentCards("tidy", incidents[needed:], 12)
	p.Notes = v.notices(overview.Notes)
	if member := v.view.Member; member != nil {
		p.Whose = member.Short
		p.Obstructions = v.obstructionRows(overview.Items[0].Obstructions, func(lane ident.Lane) bool { return lane.Register == member })
	}
	attention, err := ask(ctx, v, reads.Attention{}.Ask)
	if err != nil {
		return p, err
	}
	p.Findings = lists.Map(finding.Kinds, func(kind finding.Kind) findingGroup { return groupOf(kind, attention.Items) })
	// The incidents have looked up the outcome of each landing, so these have it too.
	landings, err := ask(ctx, v, reads.Landings{}.Ask)
	if err != nil {
		return p, err
	}
	p.Landing, p.Freezes = newOpenList(v, "landing", ofKind(landings.Items, register.Landing), 12), newOpenList(v, "frozen", ofKind(landings.Items, register.Hold), 12)
	p.OthersOpen = v.notices(lists.Where(landings.Notes, func(note reads.Note) bool { return note.Kind == reads.OthersAreOpen }))
	p.InDoubt = v.inDoubt || slices.ContainsFunc(attention.Items, func(f finding.Finding) bool {
		return f.Kind == finding.KindUnreadable && f.File == register.RegisterPath
	})
	p.Activity, err = activityChart(ctx, v)
	if err != nil {
		return p, err
	}
	return p, p.loadLanes(ctx, v)
}

func ofKind(landings []reads.Landing, kind string) []reads.Landing {
	return slices.DeleteFunc(slices.Clone(landings), func(l reads.Landing) bool { return l.Kind != kind })
}

func activityChart(ctx context.Context, v *visit) (chart, error) {
	const days = 30
	counts, err := loadActivity(ctx, v, days)
	var bars []bar
	var total int64
	for _, count := range counts {
		bars = append(bars, bar{Day: count.date, Reading: fmt.Sprint(count.events, " events"), value: count.events})
		total += count.events
	}
	return newChart("activity", "Activity per day", fmt.Sprintf("%d events in %d days; days are %s", total, days, v.zone), v.zone, bars, plainNumber), err
}

func (p *homePage) loadLanes(ctx context.Context, v *visit) error {
	known, err := v.roll(ctx)
	if err != nil {
		return err
	}
	p.Text, p.ShowAll = v.parameter("q"), v.with("state", "all")
	repo, err := v.view.RepoName(v.parameter("repo"))
	if err != nil {
		return err
	}
	// Each word, and each hold, counts as it is written and as the aliases spell it out.
	words := lists.Map(strings.Fields(p.Text), func(word string) []string {
		return []string{word, v.view.Registers.Resolve(word), rules.ParseObject(word, v.view.Registers).Name}
	})
	fails := func(lane reads.Lane) bool {
		if repo != "" && !slices.Contains(reposOf(lane), repo) {
			return true
		}
		return len(words) > 0 && !hasEachWord(words, slices.Concat(
			[]string{lane.Lane.String(), lane.State, known.lanes[lane.Lane].owner, record.Value(lane.Workstation), record.Value(lane.Home)},
			lane.Holds, lists.Map(lane.Held, func(h reads.Hold) string { return h.Parsed.Name }), known.lanes[lane.Lane].oldNames))
	}
	matching := func(state string) ([]reads.Lane, error) {
		answer, err := ask(ctx, v, reads.Lanes{Workstation: v.parameter("ws"), State: state}.Ask)
		if fault.KindOf(err) == fault.NotFound {
			err = nil // an old link's filter; the list says that nothing matches
		}
		return slices.DeleteFunc(answer.Items, fails), err
	}
	shown, err := matching(v.parameter("state"))
	if err != nil {
		return err
	}
	p.Lanes = paginate(v, laneRows(shown, known))
	if p.Text != "" || len(shown) == 0 {
		inAnyState, err := matching("all")
		if err != nil {
			return err
		}
		p.ClosedMatches = len(inAnyState) - len(shown)
	}
	all, err := ask(ctx, v, reads.Lanes{Closed: true}.Ask)
	var repos, workstations []string
	for _, lane := range all.Items {
		repos, workstations = append(repos, reposOf(lane)...), append(workstations, record.Value(lane.Workstation))
	}
	p.Choices = []choice{
		v.choice("state", "State", "Open lanes", []string{"active", "paused", "closed", "all"}),
		v.choice("ws", "Workstation", "Any workstation", workstationsOnce(workstations, v.parameter("ws"))),
		v.choice("repo", "Repository", "Any repository", sortedOnce(repos)),
	}
	return err
}
