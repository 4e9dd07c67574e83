package reads

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Lane is one lane at a glance.
type Lane struct {
	Register    *ident.Register `json:"source,omitzero"`
	Lane        ident.Lane      `json:"lane"`
	State       string          `json:"state"`
	UTC         *string         `json:"utc"`      // of the line or row that gave the state
	LastUTC     *string         `json:"last_utc"` // of its latest line of any kind
	Workstation *string         `json:"workstation"`
	Home        *string         `json:"home"`
	Holds       []string        `json:"holds"`
	Archived    bool            `json:"archived"`
	Closed      bool            `json:"closed"`

	// Held has the lines behind Holds.
	Held []Hold `json:"-"`
}

// homeName is in lower case, or is empty.
func (l Lane) homeName() string { return register.Fold(record.Value(l.Home)) }

// Tone groups the states, for colouring and for filtering.
type Tone string

// The tones.
const (
	Active  Tone = "active"
	Waiting Tone = "waiting"
	Quiet   Tone = "quiet"
)

// word is the state without its number, and without the mark of one that came from the row.
func (l Lane) word() string {
	word, _, _ := strings.Cut(strings.TrimSuffix(l.State, " (row)"), " #")
	return word
}

// Tone says whether the lane is at work, paused, or neither.
func (l Lane) Tone() Tone {
	switch {
	case l.Closed:
		return Quiet
	case l.word() == register.Paused:
		return Waiting
	case slices.Contains([]string{register.Started, register.Resumed, register.Landing, "LIVE"}, l.word()):
		return Active
	}
	return Quiet
}

// states are what --state takes: the words, and three groups of them.
var states = []string{
	"started", "resumed", "paused", "ended", "retired", "live", "landing", "landed", "handed off", "migrated", "no log", "active", "closed", "all",
}

// Lanes asks for the lanes, newest state line first. The zero value is every open lane.
type Lanes struct {
	Repo, Workstation, State string
	Closed                   bool
}

func (q Lanes) passState(lane Lane) bool {
	switch state := register.Fold(q.State); state {
	case "all":
		return true
	case "closed":
		return lane.Closed
	case "active":
		return lane.Tone() == Active
	case "ended", "retired": // nobody who asks for these means to leave out the closed ones
		return rules.SameName(lane.word(), state)
	default:
		return (q.Closed || !lane.Closed) && matches(state, register.Fold(lane.word()))
	}
}

// Ask is a Question.
func (q Lanes) Ask(ctx context.Context, v *View) (Answer[Lane], error) {
	answer := Answer[Lane]{Nothing: "no lane matches; --closed adds the ended, retired and archived ones"}
	if q.State != "" && !slices.Contains(states, register.Fold(q.State)) {
		return answer, unknown("state", q.State, slices.Clone(states), "the states are "+strings.Join(states, ", "))
	}
	repo, err := v.RepoName(q.Repo)
	if err != nil {
		return answer, err
	}
	all, err := v.lanes(ctx, nil)
	if err != nil {
		return answer, err
	}
	all = lists.Where(all, func(lane Lane) bool { return isOf(v.Member, lane.Register) })
	onWorkstation := func(lane Lane) bool {
		return matches(register.WorkstationKey(q.Workstation), register.WorkstationKey(record.Value(lane.Workstation)))
	}
	answer.Items = lists.Where(all, func(lane Lane) bool {
		return q.passState(lane) && matches(repo, lane.homeName()) && onWorkstation(lane)
	})
	switch {
	case len(answer.Items) > 0:
		return answer, nil
	case q.Workstation != "" && !slices.ContainsFunc(all, onWorkstation):
		return answer, unknown("workstation", q.Workstation, lists.Distinct(all, func(lane Lane) string { return record.Value(lane.Workstation) }), "no lane is on it")
	}
	return answer, v.checkRepo(ctx, q.Repo)
}

// lanes describes some, or all.
func (v *View) lanes(ctx context.Context, wanted ident.Choice) (lanes []Lane, _ error) {
	states, err := v.States(ctx)
	if err != nil {
		return nil, err
	}
	holds, err := v.openHolds(ctx, wanted)
	held := lists.GroupBy(lists.Where(holds, func(h *finding.Hold) bool { return h.Holds }), (*finding.Hold).Holder)
	for lane, row := range states {
		if wanted.Has(lane) {
			lanes = append(lanes, Lane{
				Register: lane.Register, Lane: lane, State: row.State, UTC: row.StateUTC, LastUTC: row.LastUTC, Workstation: row.Workstation,
				Home: lane.Register.SharedSpelling(row.HomeSpelling), Holds: lists.Map(held[lane], func(h *finding.Hold) string { return h.Object }),
				Archived: row.Archived != 0, Closed: row.Closed != 0, Held: lists.Map(held[lane], func(h *finding.Hold) Hold { return Hold{Hold: h} }),
			})
		}
	}
	slices.SortFunc(lanes, newestFirst)
	return lanes, err
}

func newestFirst(a, b Lane) int {
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(b.UTC)), register.PadStamp(record.Value(a.UTC))), a.Lane.Compare(b.Lane))
}
