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

// homePage is the data of the overview page.
type homePage struct {
	Incidents, ToTidy firstFew[incidentCard]
	// InDoubt means that the index may be incomplete, so an empty list proves nothing.
	InDoubt bool
	Notes   []notice
	// Obstructions lists the freezes and landings by which the member's lanes block other lanes, or are blocked. It is
	// empty outside a member's view.
	Obstructions firstFew[obstructionRow]
	// Findings has a group for each kind of finding, so that the overview can link to each kind's page.
	Findings         []findingGroup
	Landing, Freezes openLandingList
	Activity         chart
	Text             string
	Choices          []dropDown
	Lanes            paged[laneRow]
	// MemberName is the short name of the register that the page is for, in a member's view. It is otherwise empty.
	MemberName string
	// OthersOpen tells a member that other registers have open landings or freezes.
	OthersOpen []notice
	// ClosedMatches counts the lanes that pass every filter except the one on state, such as closed lanes. ShowAll is
	// the URL that shows lanes in any state.
	ClosedMatches int
	ShowAll       string
}

type laneRow struct {
	reads.Lane
	Owner string
}

// FirstHolds returns as many of the lane's holds as fit in a table row, and counts the rest.
func (r laneRow) FirstHolds() firstFew[reads.Hold] {
	shown := lists.First(r.Held, 2)
	return firstFew[reads.Hold]{Items: shown, More: len(r.Held) - len(shown)}
}

// reposOfLane returns the repositories in which a lane holds something, and its home repository.
func reposOfLane(lane reads.Lane) []string {
	return append(lists.Map(lane.Held, reads.Hold.Repo), register.Fold(record.Value(lane.Home)))
}

func laneRows(lanes []reads.Lane, roster laneLookup) []laneRow {
	rows := make([]laneRow, len(lanes))
	for i, lane := range lanes {
		rows[i] = laneRow{lane, roster.lanes[lane.Lane].owner}
	}
	return rows
}

func loadHome(ctx context.Context, v *visit) (p homePage, _ error) {
	overview, err := reads.Incidents{All: true}.Overview(ctx, v.view.View)
	if err != nil {
		return p, err
	}
	incidents := overview.Items[0].Incidents
	firstTidy := len(incidents) // Incidents of level tidy are sorted last.
	if at := slices.IndexFunc(incidents, func(i incident.Incident) bool { return i.Level == incident.Tidy }); at >= 0 {
		firstTidy = at
	}
	p.Incidents, p.ToTidy = v.incidentCards("incidents", incidents[:firstTidy], noLimit), v.incidentCards("tidy", incidents[firstTidy:], 12)
	p.Notes = v.notices(overview.Notes)
	if member := v.view.Member; member != nil {
		p.MemberName = member.Short
		p.Obstructions = v.obstructionRows(overview.Items[0].Obstructions, func(lane ident.Lane) bool { return lane.Register == member })
	}
	attention, err := ask(ctx, v, reads.Attention{}.Ask)
	if err != nil {
		return p, err
	}
	p.Findings = lists.Map(finding.Kinds, func(kind finding.Kind) findingGroup { return findingsOfKind(kind, attention.Items) })
	// Loading the incidents above has already looked up whether each open landing's pull request has landed or been
	// closed, so the landings below have their Outcome set.
	landings, err := ask(ctx, v, reads.Landings{}.Ask)
	if err != nil {
		return p, err
	}
	p.Landing, p.Freezes = newOpenLandingList(v, "landing", landingsOfKind(landings.Items, register.Landing), 12), newOpenLandingList(v, "frozen", landingsOfKind(landings.Items, register.Hold), 12)
	p.OthersOpen = v.notices(lists.Where(landings.Notes, func(note reads.Note) bool { return note.Kind == reads.OthersHaveLandingsOrFreezes }))
	p.InDoubt = v.inDoubt || slices.ContainsFunc(attention.Items, func(f finding.Finding) bool {
		return f.Kind == finding.KindUnreadable && f.File == register.RegisterPath
	})
	p.Activity, err = activityChart(ctx, v)
	if err != nil {
		return p, err
	}
	return p, p.loadLanes(ctx, v)
}

func landingsOfKind(landings []reads.Landing, kind string) []reads.Landing {
	return slices.DeleteFunc(slices.Clone(landings), func(l reads.Landing) bool { return l.Kind != kind })
}

func activityChart(ctx context.Context, v *visit) (chart, error) {
	const days = 30
	counts, err := loadEventsPerDay(ctx, v, days)
	var bars []bar
	var total int64
	for _, count := range counts {
		bars = append(bars, bar{Day: count.date, Reading: fmt.Sprint(count.events, " events"), value: count.events})
		total += count.events
	}
	return newChart("activity", "Activity per day", fmt.Sprintf("%d events in %d days; days are %s", total, days, v.zone), v.zone, bars, formatCount), err
}

// loadLanes fills in the overview's table of lanes, filtered by the URL's parameters, and the filters' drop-downs.
func (p *homePage) loadLanes(ctx context.Context, v *visit) error {
	roster, err := v.loadLaneLookup(ctx)
	if err != nil {
		return err
	}
	p.Text, p.ShowAll = v.parameter("q"), v.urlWithParameter("state", "all")
	repo, err := v.view.RepoName(v.parameter("repo"))
	if err != nil {
		return err
	}
	// Each typed word and each hold is matched both as it is written and with its repository alias expanded. If oven is
	// an alias of acme/kiln, then oven#1 finds the lane that holds acme/kiln#1.
	words := lists.Map(strings.Fields(p.Text), func(word string) []string {
		return []string{word, v.view.Registers.Resolve(word), rules.ParseObject(word, v.view.Registers).Name}
	})
	isFilteredOut := func(lane reads.Lane) bool {
		if repo != "" && !slices.Contains(reposOfLane(lane), repo) {
			return true
		}
		return len(words) > 0 && !hasEachWord(words, slices.Concat(
			[]string{lane.Lane.String(), lane.State, roster.lanes[lane.Lane].owner, record.Value(lane.Workstation), record.Value(lane.Home)},
			lane.Holds, lists.Map(lane.Held, func(h reads.Hold) string { return h.Parsed.Name }), roster.lanes[lane.Lane].oldNames))
	}
	lanesInState := func(state string) ([]reads.Lane, error) {
		answer, err := ask(ctx, v, reads.Lanes{Workstation: v.parameter("ws"), State: state}.Ask)
		if fault.KindOf(err) == fault.NotFound {
			// An old link may filter by a name that has gone. The list then says that nothing matches.
			err = nil
		}
		return slices.DeleteFunc(answer.Items, isFilteredOut), err
	}
	shown, err := lanesInState(v.parameter("state"))
	if err != nil {
		return err
	}
	p.Lanes = paginate(v, laneRows(shown, roster))
	if p.Text != "" || len(shown) == 0 {
		inAnyState, err := lanesInState("all")
		if err != nil {
			return err
		}
		p.ClosedMatches = len(inAnyState) - len(shown)
	}
	all, err := ask(ctx, v, reads.Lanes{Closed: true}.Ask)
	var repos, workstations []string
	for _, lane := range all.Items {
		repos, workstations = append(repos, reposOfLane(lane)...), append(workstations, record.Value(lane.Workstation))
	}
	p.Choices = []dropDown{
		v.newDropDown("state", "State", "Open lanes", []string{"active", "paused", "closed", "all"}),
		v.newDropDown("ws", "Workstation", "Any workstation", distinctWorkstations(workstations, v.parameter("ws"))),
		v.newDropDown("repo", "Repository", "Any repository", sortedDistinct(repos)),
	}
	return err
}
