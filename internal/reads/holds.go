package reads

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Hold is a lane's last line on an object, and what that line amounts to.
type Hold struct {
	From
	rules.Position
	Stale bool `json:"stale"`
	// Conflict marks a hold on something that another lane holds too, under any spelling.
	Conflict bool `json:"conflict"`
	// EndedHolder marks a hold of a lane that is ended, retired or archived.
	EndedHolder bool `json:"ended_holder"`
	// Verdict is that of the whole object. Only who sets it.
	Verdict string `json:"verdict,omitempty"`
	// TakenBy is the lane that took it over, even if the shell counts it again. Only brief sets it.
	TakenBy string `json:"taken_by,omitempty"`

	// PresentLane is the lane's name now. Lane is that of its log.
	PresentLane string `json:"-"`
	object      rules.Object
}

// Repo is the object's repository, or is empty if it has the shape of no object.
func (h Hold) Repo() string { return h.object.Repo }

// Describe puts the state into words.
func (h Hold) Describe() string {
	switch marks := h.Marks(); {
	case marks != "":
		return h.State + " (" + marks + ")"
	case h.State == rules.Displaced:
		return rules.Displaced + " by " + list(h.DisplacedBy)
	}
	return h.State
}

// Marks lists what is amiss with a hold.
func (h Hold) Marks() string {
	mark := func(set bool, word string) string {
		if set {
			return word
		}
		return ""
	}
	return rules.JoinPresent(", ", mark(h.Conflict, "conflict"), mark(h.EndedHolder, "holder ended"), mark(h.Stale, "stale"))
}

func (v *View) parseObject(typed string) rules.Object {
	return rules.ParseObject(register.Sanitize(strings.TrimSpace(typed)), v.repos)
}

// typedObject is parseObject for what a person typed, which may go through other registers' aliases.
func (v *View) typedObject(typed string) rules.Object {
	object := v.parseObject(typed)
	if at := strings.IndexAny(object.Written, "#:"); object.Repo != "" {
		return v.parseObject(v.spelling(object.Written[:at]) + object.Written[at:])
	}
	return object
}

// judge adds to the shell's rules what depends on the clock, the aliases and the lanes' states.
func (v *View) judge(ctx context.Context, holdings rules.Holdings) ([]Hold, error) {
	positions := holdings.Positions()
	if len(positions) == 0 {
		return nil, nil
	}
	lanes, err := v.lanesNamed(ctx, positions)
	if err != nil {
		return nil, err
	}
	holds := make([]Hold, len(positions))
	firstHolder, contested := map[string]string{}, map[string]bool{} // by object
	for i, p := range positions {
		lane := lanes[p.Lane]
		holds[i] = Hold{
			Position: p, Stale: p.Unpursued && v.olderThan(p.UTC, v.StaleClaim), EndedHolder: p.Holds && lane.ended,
			PresentLane: lane.name, object: rules.ParseObject(p.Object, v.repos),
		}
		if key := holds[i].object.Key; p.Holds {
			firstHolder[key] = cmp.Or(firstHolder[key], lane.name)
			contested[key] = contested[key] || firstHolder[key] != lane.name
		}
	}
	for i, hold := range holds {
		holds[i].Conflict = hold.Holds && contested[hold.object.Key]
	}
	return holds, nil
}

type holder struct {
	name  string
	ended bool
}

// lanesNamed maps the name of each position's log to its lane.
func (v *View) lanesNamed(ctx context.Context, positions []rules.Position) (map[string]holder, error) {
	directory, err := v.Directory(ctx)
	if err != nil {
		return nil, err
	}
	lanes := map[string]holder{}
	for _, p := range positions {
		lanes[p.Lane] = holder{name: directory.Present(p.Lane)}
	}
	ended, err := v.rows.EndedLanes(ctx)
	slices.Sort(ended)
	for log, lane := range lanes {
		_, lane.ended = slices.BinarySearch(ended, lane.name)
		lanes[log] = lane
	}
	return lanes, err
}

// openPositions has the holding and displaced lines on what a lane has open, or any lane, by object.
func (v *View) openPositions(ctx context.Context, lane string) ([]Hold, error) {
	for _, covering := range []string{"", lane} {
		if holds, loaded := v.held[covering]; loaded {
			return holds, nil
		}
	}
	holdings, err := v.rows.Held(ctx, lane)
	if err != nil {
		return nil, err
	}
	holds, err := v.judge(ctx, holdings)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(holds, func(a, b Hold) int { return cmp.Compare(a.Object, b.Object) })
	if v.held == nil {
		v.held = map[string][]Hold{}
	}
	v.held[lane] = holds
	return holds, nil
}

// positionsAmong covers the holding and displaced lines on some objects, and in some repositories.
func (v *View) positionsAmong(ctx context.Context, keys, repos []string) ([]Hold, error) {
	if all, loaded := v.held[""]; loaded {
		return all, nil
	}
	holdings, err := v.rows.HeldAmong(ctx, keys, repos)
	if err != nil {
		return nil, err
	}
	return v.judge(ctx, holdings)
}

// Holds asks what is held now. The zero value is everything.
type Holds struct {
	Lane, Repo string
	Stale      bool
}

// Ask is a Question.
func (q Holds) Ask(ctx context.Context, v *View) (Answer[Hold], error) {
	answer := Answer[Hold]{Nothing: "no hold matches", merge: mergeHolds}
	lane, err := v.laneName(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	positions, err := v.openPositions(ctx, lane)
	repo := v.repoName(q.Repo)
	answer.Items = lists.Where(positions, func(h Hold) bool {
		return h.Holds && matches(lane, h.PresentLane) && matches(repo, h.Repo()) && (h.Stale || !q.Stale)
	})
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}
