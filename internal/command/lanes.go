package command

import (
	"context"
	"time"

	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

type lanesFlags struct {
	Repo   string `placeholder:"R" help:"Only the lanes whose home is this repository."`
	WS     string `name:"ws" placeholder:"W" help:"Only the lanes on this workstation."`
	State  string `placeholder:"S" help:"Only the lanes in this state, such as paused; or active, closed or all."`
	Closed bool   `help:"Include ended, retired and archived lanes."`
}

func (c lanesFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndList(ctx, asker, reads.Lanes{Repo: c.Repo, Workstation: c.WS, State: c.State, Closed: c.Closed}.Ask, renderLanes)
}

var renderLanes = tableRenderer([]string{"LANE", "STATE", "WORKSTATION", "HOME", "AGE", "LAST", "HOLDS"}, func(lane reads.Lane, now time.Time) []term.Cell {
	return []term.Cell{
		laneCell(&lane.Lane), stateStyle(lane).Cell(lane.State), textOrDash(lane.Workstation), textOrDash(lane.Home),
		ageCell(now, lane.UTC), ageCell(now, lane.LastUTC), textOrDash(new(reads.JoinFirstFew(lane.Holds, 3))),
	}
})

func stateStyle(lane reads.Lane) term.Style {
	switch lane.Tone() {
	case reads.Active:
		return term.Green
	case reads.Waiting:
		return term.Yellow
	default:
		return term.Dim
	}
}
