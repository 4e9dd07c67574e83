package web

import (
	"context"
	"fmt"
	"slices"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

type homePage struct {
	// Raised are the kinds of attention that have any item, and Clear the others.
	Raised, Clear    []concernGroup
	Landing, Freezes firstFew[reads.Landing]
	Activity         chart
	Text             string
	Choices          []choice
	Lanes            paged[laneRow]
	// ClosedMatches counts the lanes that only the state filter hides. ShowAll leads to them.
	ClosedMatches int
	ShowAll       string
}

type laneRow struct {
	reads.Lane
	Owner      string
	FirstHolds firstFew[string]
}

func laneRows(lanes []reads.Lane, owners map[string]string) []laneRow {
	rows := make([]laneRow, len(lanes))
	for i, lane := range lanes {
		rows[i] = laneRow{lane, owners[lane.Lane], few(lane.Holds, 2)}
	}
	return rows
}

func loadHome(ctx context.Context, v *visit) (p homePage, _ error) {
	attention, err := ask(ctx, v, reads.Attention{}.Ask)
	if err != nil {
		return p, err
	}
	for _, kind := range reads.Kinds {
		if group := groupOf(kind, attention.Items); len(group.Items) > 0 {
			p.Raised = append(p.Raised, group)
		} else {
			p.Clear = append(p.Clear, group)
		}
	}
	landings, err := ask(ctx, v, reads.Landings{}.Ask)
	if err != nil {
		return p, err
	}
	p.Landing, p.Freezes = few(ofKind(landings.Items, register.Landing), 12), few(ofKind(landings.Items, register.Hold), 12)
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
	counts, err := v.register.Activity(ctx, days)
	var bars []bar
	var total int64
	for _, count := range counts {
		bars = append(bars, bar{Day: count.Date, Reading: fmt.Sprint(count.Events, " events"), value: count.Events})
		total += count.Events
	}
	return newChart("activity", "Activity per day", fmt.Sprintf("%d events in %d days", total, days), bars), err
}

func (p *homePage) loadLanes(ctx context.Context, v *visit) error {
	owners, err := v.register.Owners(ctx)
	if err != nil {
		return err
	}
	directory, err := v.register.Directory(ctx)
	if err != nil {
		return err
	}
	oldNames := directory.OldNames()
	p.Text, p.ShowAll = v.parameter("q"), v.with("state", "all")
	matching := func(state string) ([]reads.Lane, error) {
		answer, err := ask(ctx, v, reads.Lanes{Repo: v.parameter("repo"), Workstation: v.parameter("ws"), State: state}.Ask)
		if fault.KindOf(err) == fault.NotFound {
			err = nil // an old link's filter; the list says that nothing matches
		}
		return slices.DeleteFunc(answer.Items, func(lane reads.Lane) bool {
			columns := []string{lane.Lane, lane.State, owners[lane.Lane], record.Value(lane.Workstation), record.Value(lane.Home)}
			return !hasAllWords(p.Text, slices.Concat(columns, lane.Holds, oldNames[lane.Lane])...)
		}), err
	}
	shown, err := matching(v.parameter("state"))
	if err != nil {
		return err
	}
	p.Lanes = paginate(v, laneRows(shown, owners))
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
		repos, workstations = append(repos, record.Value(lane.Home)), append(workstations, record.Value(lane.Workstation))
	}
	p.Choices = []choice{
		v.choice("state", "State", "Open lanes", []string{"active", "paused", "closed", "all"}),
		v.choice("ws", "Workstation", "Any workstation", sortedOnce(workstations)),
		v.choice("repo", "Home", "Any home", sortedOnce(repos)),
	}
	return err
}
