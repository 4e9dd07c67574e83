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

// Lane summarises one lane, as the `lanes` read prints it.
type Lane struct {
	Register    *ident.Register `json:"source,omitzero"`
	Lane        ident.Lane      `json:"lane"`
	State       string          `json:"state"`
	UTC         *string         `json:"utc"`      // UTC is the stamp of the line or row that gave the state.
	LastUTC     *string         `json:"last_utc"` // LastUTC is the stamp of the lane's latest line of any kind.
	Workstation *string         `json:"workstation"`
	Home        *string         `json:"home"`
	Holds       []string        `json:"holds"`
	Archived    bool            `json:"archived"`
	Closed      bool            `json:"closed"`

	// Held has the full hold for each object named in Holds.
	Held []Hold `json:"-"`
}

// homeRepo returns the lane's home repository in lower case, or "" if the lane has no home.
func (l Lane) homeRepo() string { return register.Fold(record.Value(l.Home)) }

// Tone is a group of lane states, used for colouring and for filtering.
type Tone string

// A lane is Active while it is at work, Waiting while it is paused, and Quiet otherwise.
const (
	Active  Tone = "active"
	Waiting Tone = "waiting"
	Quiet   Tone = "quiet"
)

// stateWord returns the lane's state without its suffixes, so that "LANDING #21" becomes "LANDING", and "LIVE (row)"
// becomes "LIVE".
func (l Lane) stateWord() string {
	word, _, _ := strings.Cut(strings.TrimSuffix(l.State, " (row)"), " #")
	return word
}

// Tone returns whether the lane is at work, paused, or neither.
func (l Lane) Tone() Tone {
	switch {
	case l.Closed:
		return Quiet
	case l.stateWord() == register.Paused:
		return Waiting
	case slices.Contains([]string{register.Started, register.Resumed, register.Landing, "LIVE"}, l.stateWord()):
		return Active
	}
	return Quiet
}

// stateChoices lists the values that --state takes: the state words, and the groups active, closed and all.
var stateChoices = []string{
	"started", "resumed", "paused", "ended", "retired", "live", "landing", "landed", "handed off", "migrated", "no log", "active", "closed", "all",
}

// Lanes asks for a summary of each lane. The zero value asks for every open lane, and Closed adds the ended, retired
// and archived lanes.
type Lanes struct {
	Repo, Workstation, State string
	Closed                   bool
}

func (q Lanes) matchesState(lane Lane) bool {
	switch state := register.Fold(q.State); state {
	case "all":
		return true
	case "closed":
		return lane.Closed
	case "active":
		return lane.Tone() == Active
	case "ended", "retired":
		// Lanes in these states are closed, so asking for either state implies --closed.
		return rules.SameName(lane.stateWord(), state)
	default:
		return (q.Closed || !lane.Closed) && matchesFilter(state, register.Fold(lane.stateWord()))
	}
}

// Ask returns the matching lanes. The lane with the newest state line comes first.
func (q Lanes) Ask(ctx context.Context, v *View) (Answer[Lane], error) {
	answer := Answer[Lane]{EmptyMessage: "no lane matches; --closed adds the ended, retired and archived ones"}
	if q.State != "" && !slices.Contains(stateChoices, register.Fold(q.State)) {
		return answer, unknownNameError("state", q.State, slices.Clone(stateChoices), "the states are "+strings.Join(stateChoices, ", "))
	}
	repo, err := v.RepoName(q.Repo)
	if err != nil {
		return answer, err
	}
	all, err := v.describeLanes(ctx, nil)
	if err != nil {
		return answer, err
	}
	all = lists.Where(all, func(lane Lane) bool { return belongsToMember(v.Member, lane.Register) })
	onWorkstation := func(lane Lane) bool {
		return matchesFilter(register.WorkstationKey(q.Workstation), register.WorkstationKey(record.Value(lane.Workstation)))
	}
	answer.Items = lists.Where(all, func(lane Lane) bool {
		return q.matchesState(lane) && matchesFilter(repo, lane.homeRepo()) && onWorkstation(lane)
	})
	switch {
	case len(answer.Items) > 0:
		return answer, nil
	case q.Workstation != "" && !slices.ContainsFunc(all, onWorkstation):
		return answer, unknownNameError("workstation", q.Workstation, lists.Distinct(all, func(lane Lane) string { return record.Value(lane.Workstation) }), "no lane is on it")
	}
	return answer, v.checkRepoIsKnown(ctx, q.Repo)
}

// describeLanes returns a summary of each wanted lane, newest state line first. If wanted is nil, it describes every
// lane.
func (v *View) describeLanes(ctx context.Context, wanted ident.ChosenLanes) (describeLanes []Lane, _ error) {
	states, err := v.States(ctx)
	if err != nil {
		return nil, err
	}
	holds, err := v.openHolds(ctx, wanted)
	held := lists.GroupBy(lists.Where(holds, func(h *finding.Hold) bool { return h.Holds }), (*finding.Hold).Holder)
	for lane, row := range states {
		if wanted.Has(lane) {
			describeLanes = append(describeLanes, Lane{
				Register: lane.Register, Lane: lane, State: row.State, UTC: row.StateUTC, LastUTC: row.LastUTC, Workstation: row.Workstation,
				Home: lane.Register.SharedSpelling(row.HomeSpelling), Holds: lists.Map(held[lane], func(h *finding.Hold) string { return h.Object }),
				Archived: row.Archived != 0, Closed: row.Closed != 0, Held: lists.Map(held[lane], func(h *finding.Hold) Hold { return Hold{Hold: h} }),
			})
		}
	}
	slices.SortFunc(describeLanes, compareNewestStateFirst)
	return describeLanes, err
}

func compareNewestStateFirst(a, b Lane) int {
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(b.UTC)), register.PadStamp(record.Value(a.UTC))), a.Lane.Compare(b.Lane))
}
