package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Lane is one lane at a glance.
type Lane struct {
	Lane        string   `json:"lane"`
	State       string   `json:"state"`
	UTC         *string  `json:"utc"` // of the line or row that gave the state
	Workstation *string  `json:"workstation"`
	Home        *string  `json:"home"`
	Holds       []string `json:"holds"`
	Archived    bool     `json:"archived"`
	Closed      bool     `json:"closed"`
	// Record has the owner, which the sources cannot give without a helper call per lane.
	Record record.Lane `json:"-"`
}

// LanesFilter narrows Lanes. The zero value is every open lane.
type LanesFilter struct {
	Repo, Workstation string
	Closed            bool
}

// Pass reports whether the filter lets a lane through.
func (f LanesFilter) Pass(lane Lane, repos register.Repos) bool {
	return (f.Closed || !lane.Closed) &&
		(f.Repo == "" || sameName(record.Value(lane.Home), repos.Resolve(f.Repo))) &&
		(f.Workstation == "" || sameName(record.Value(lane.Workstation), f.Workstation))
}

// Lanes lists the lanes, newest state line first.
func (r Register) Lanes(ctx context.Context, filter LanesFilter) ([]Lane, error) {
	held, err := r.held(ctx)
	if err != nil {
		return nil, err
	}
	lanes, err := r.LanesHolding(ctx, held)
	return slices.DeleteFunc(lanes, func(lane Lane) bool { return !filter.Pass(lane, r.Repos) }), err
}

// LanesHolding is every lane, for a caller that has the holds already.
func (r Register) LanesHolding(ctx context.Context, held []Position) ([]Lane, error) {
	rows, err := r.distinctLanes(ctx)
	if err != nil {
		return nil, err
	}
	lines, err := r.Records.LastStateLines(ctx)
	if err != nil {
		return nil, err
	}
	states, objects := map[string]*Event{}, map[string][]string{}
	for _, line := range events(lines, func(e *Event) bool { return register.IsStateVerb(e.Verb) && !register.IsFork(e.Payload) }) {
		states[register.Fold(line.Lane)] = &line
	}
	for _, hold := range held {
		objects[register.Fold(hold.Lane)] = append(objects[register.Fold(hold.Lane)], hold.Object)
	}
	lanes := make([]Lane, len(rows))
	for i, row := range rows {
		key := register.Fold(record.Value(row.Lane))
		lanes[i] = r.describe(row, states[key])
		lanes[i].Holds = append([]string{}, objects[key]...)
	}
	slices.SortFunc(lanes, func(a, b Lane) int {
		return cmp.Or(
			cmp.Compare(register.PadStamp(record.Value(b.UTC)), register.PadStamp(record.Value(a.UTC))),
			cmp.Compare(a.Lane, b.Lane))
	})
	return lanes, nil
}

// distinctLanes returns each lane's first record: a row of the register wins over an archived one.
func (r Register) distinctLanes(ctx context.Context) ([]record.Lane, error) {
	tables, err := r.Records.Tables(ctx, record.Lanes)
	rows := slices.SortedFunc(slices.Values(tables.Lanes), func(a, b record.Lane) int {
		return cmp.Or(
			cmp.Compare(register.Fold(record.Value(a.Lane)), register.Fold(record.Value(b.Lane))),
			cmp.Compare(record.Value(a.Archived), record.Value(b.Archived)),
			cmp.Compare(record.Value(a.RowOrdinal), record.Value(b.RowOrdinal)))
	})
	return slices.CompactFunc(rows, func(a, b record.Lane) bool { return sameName(record.Value(a.Lane), record.Value(b.Lane)) }), err
}

func (r Register) describe(row record.Lane, stateLine *Event) Lane {
	// The cell reads "workstation / env / user".
	workstation, _, _ := strings.Cut(record.Value(row.Workstation), " / ")
	word, stamp := register.StateWord(record.Value(row.StatePhrase))
	state := "NO LOG"
	if stateLine != nil {
		word, stamp, state = stateLine.Verb, stateLine.UTC, stateLine.Verb
		workstation = cmp.Or(stateLine.Workstation, workstation)
	} else if word != "" {
		state = word + " (row)"
	}
	archived := record.Value(row.Archived) != 0
	return Lane{
		Lane: record.Value(row.Lane), State: state, UTC: record.NullIfEmpty(stamp), Workstation: record.NullIfEmpty(workstation),
		Home:     record.NullIfEmpty(r.Repos.Resolve(record.Value(row.Home))),
		Archived: archived, Closed: archived || word == register.Ended || word == register.Retired, Record: row,
	}
}

// Tone groups the states for colouring.
type Tone string

// The tones.
const (
	Active  Tone = "active"
	Waiting Tone = "waiting"
	Quiet   Tone = "quiet"
)

// Tone says whether the lane is at work, paused, or neither.
func (l Lane) Tone() Tone {
	switch word, _, _ := strings.Cut(l.State, " "); {
	case l.Closed:
		return Quiet
	case word == register.Paused:
		return Waiting
	case slices.Contains([]string{register.Started, register.Resumed, register.Landing, "LIVE"}, word):
		return Active
	}
	return Quiet
}
