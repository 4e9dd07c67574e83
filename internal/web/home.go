package web

import (
	"context"
	"slices"
	"strings"

	"lanes-index/internal/query"
	"lanes-index/internal/record"
)

type homePage struct {
	Concerns []concern
	Chart    chart
	Text     string
	Choices  []choice
	Lanes    paged[laneRow]
}

// choice is a drop-down filter. The empty value, shown as Any, lets everything through.
type choice struct {
	Name, Label, Any, Chosen string
	Values                   []string
}

type laneRow struct {
	query.Lane
	FirstHolds firstFew[string]
}

func (s *site) home(ctx context.Context, v *visit) (homePage, error) {
	o, err := s.overview(ctx, v)
	if err != nil {
		return homePage{}, err
	}
	text, state := v.parameter("q"), v.parameter("state")
	filter := query.LanesFilter{Repo: v.parameter("repo"), Workstation: v.parameter("ws"), Closed: state == "closed" || state == "all"}
	var rows []laneRow
	var repos, workstations []string
	for _, lane := range o.lanes {
		repos, workstations = append(repos, record.Value(lane.Home)), append(workstations, record.Value(lane.Workstation))
		if filter.Pass(lane, v.register.Repos) && inState(lane, state) && mentions(lane, text) {
			rows = append(rows, laneRow{lane, few(lane.Holds, 2)})
		}
	}
	return homePage{o.concerns, o.chart, text, []choice{
		{"state", "State", "Open lanes", state, []string{"active", "paused", "closed", "all"}},
		{"ws", "Workstation", "Any workstation", filter.Workstation, distinct(append(workstations, filter.Workstation))},
		{"repo", "Home", "Any home", filter.Repo, distinct(append(repos, filter.Repo))},
	}, paginate(v, rows)}, nil
}

func distinct(values []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), func(value string) bool { return value == "" })
}

func inState(lane query.Lane, state string) bool {
	switch state {
	case "active":
		return lane.Tone() == query.Active
	case "paused":
		return lane.Tone() == query.Waiting
	case "closed":
		return lane.Closed
	}
	return true
}

func mentions(lane query.Lane, text string) bool {
	shown := append([]string{lane.Lane, lane.State, record.Value(lane.Record.Owner), record.Value(lane.Workstation), record.Value(lane.Home)}, lane.Holds...)
	return strings.Contains(strings.ToLower(strings.Join(shown, "\n")), strings.ToLower(text))
}

type attentionPage struct {
	Concern concern
	List    paged[concernItem]
}

func (s *site) attention(ctx context.Context, v *visit) (attentionPage, error) {
	o, err := s.overview(ctx, v)
	if err != nil {
		return attentionPage{}, err
	}
	for _, c := range o.concerns {
		if c.Kind == v.request.PathValue("kind") {
			return attentionPage{c, paginate(v, c.Items)}, nil
		}
	}
	return attentionPage{}, errNoSuchPage
}
