package query

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// The states of a Position.
const (
	Holding   = "holding"
	Closed    = "closed"
	Displaced = "displaced"
)

// Position is a lane's last line on an object, and what that line amounts to.
type Position struct {
	Event
	Holds       bool     `json:"holds"`
	State       string   `json:"state"`
	DisplacedBy []string `json:"displaced_by"`
	Stale       bool     `json:"stale"`
}

// Describe puts the state into words.
func (p Position) Describe() string {
	switch {
	case p.Stale:
		return Holding + " (stale)"
	case p.State == Displaced:
		return Displaced + " by " + strings.Join(p.DisplacedBy, ", ")
	}
	return p.State
}

type laneOnObject struct{ object, lane string } // the lane is folded

// positions applies the rules of holding to lines that are in file order.
func positions(lines []Event) []Position {
	last := map[laneOnObject]int{}
	for i, line := range lines {
		if !strings.HasPrefix(line.Object, register.LanePrefix) {
			last[laneOnObject{line.Object, register.Fold(line.Lane)}] = i
		}
	}
	var all []Position
	takers := map[string][]string{}           // by object
	takersFrom := map[laneOnObject][]string{} // by the lane that they name
	for i, line := range lines {
		if at, ok := last[laneOnObject{line.Object, register.Fold(line.Lane)}]; !ok || at != i {
			continue
		}
		all = append(all, Position{Event: line, State: Closed, DisplacedBy: []string{}})
		if line.Verb == register.Takeover {
			takers[line.Object] = append(takers[line.Object], line.Lane)
			if from, ok := line.names(); ok {
				takersFrom[laneOnObject{line.Object, from}] = append(takersFrom[laneOnObject{line.Object, from}], line.Lane)
			}
		}
	}
	for i := range all {
		p := &all[i]
		if !register.IsOpenVerb(p.Verb) {
			continue
		}
		displacers := takers[p.Object]
		if p.Verb == register.Takeover {
			named, _ := p.names()
			displacers = slices.DeleteFunc(slices.Clone(takersFrom[laneOnObject{p.Object, register.Fold(p.Lane)}]),
				func(taker string) bool { return sameName(taker, p.Lane) || sameName(taker, named) })
		}
		if p.Holds, p.State = len(displacers) == 0, Holding; !p.Holds {
			p.State, p.DisplacedBy = Displaced, displacers
		}
	}
	return all
}

// names returns the folded lane that a takeover says it takes from.
func (e *Event) names() (string, bool) {
	lane, ok := strings.CutPrefix(e.Payload, register.LanePrefix)
	if !ok || e.Ref != "←" {
		return "", false
	}
	return register.Fold(lane), true
}

func (r Register) mayBeStale(p Position) bool {
	return p.Holds && p.Verb == register.Claimed && r.olderThan(p.UTC, r.StaleClaim)
}

// markStale needs the OPENED lines on the objects, and those in their holders' logs.
func (r Register) markStale(held []Position, lines []record.LogLine) {
	type mention struct{ file, word string }
	opened, lastMention := map[string]bool{}, map[mention]int64{}
	for _, line := range events(lines, func(e *Event) bool { return e.Verb == register.Opened }) {
		opened[line.Object] = true
		for word := range strings.FieldsSeq(line.Payload) {
			lastMention[mention{line.File, word}] = line.Ordinal
		}
	}
	for i, p := range held {
		held[i].Stale = r.mayBeStale(p) && !opened[p.Object] && lastMention[mention{p.File, p.Object}] < p.Ordinal
	}
}

func anyEvent(*Event) bool { return true }

// held returns every hold by object, with no word on staleness.
func (r Register) held(ctx context.Context) ([]Position, error) {
	lines, err := r.Records.LinesOnHeldObjects(ctx)
	held := slices.DeleteFunc(positions(events(lines, anyEvent)), func(p Position) bool { return !p.Holds })
	slices.SortStableFunc(held, func(a, b Position) int { return cmp.Compare(a.Object, b.Object) })
	return held, err
}

// HoldsFilter narrows Holds. The zero value is everything.
type HoldsFilter struct {
	Lane, Repo string
	Stale      bool
}

// Holds returns what is held now.
func (r Register) Holds(ctx context.Context, filter HoldsFilter) ([]Position, error) {
	if filter.Lane != "" {
		lane, err := r.FindLane(ctx, filter.Lane)
		if err != nil {
			return nil, err
		}
		filter.Lane = lane.Name
	}
	held, err := r.held(ctx)
	if err != nil {
		return nil, err
	}
	held = slices.DeleteFunc(held, func(p Position) bool {
		repo, _ := splitObject(p.Object)
		return filter.Lane != "" && !sameName(p.Lane, filter.Lane) || filter.Repo != "" && r.Repos.Key(repo) != r.Repos.Key(filter.Repo)
	})
	if slices.ContainsFunc(held, r.mayBeStale) {
		opened, err := r.Records.LinesWithVerb(ctx, register.Opened)
		if err != nil {
			return nil, err
		}
		r.markStale(held, opened)
	}
	return slices.DeleteFunc(held, func(p Position) bool { return filter.Stale && !p.Stale }), nil
}

func splitObject(object string) (repo, rest string) {
	at := strings.IndexAny(object, "#:")
	if at < 0 {
		return object, ""
	}
	return object[:at], object[at:]
}

// Ownership is who holds one object, and how that came about.
type Ownership struct {
	Object    string
	Positions []Position
	Lines     []Event // every line on the object, by stamp
}

// Holders lists the lanes that hold the object.
func (o Ownership) Holders() (lanes []string) {
	for _, p := range o.Positions {
		if p.Holds {
			lanes = append(lanes, p.Lane)
		}
	}
	return lanes
}

// Who answers for an object as a person types it: with a repository alias, or as a GitHub URL.
func (r Register) Who(ctx context.Context, typed string) (Ownership, error) {
	if strings.Contains(typed, "github.com/") {
		url := regexp.MustCompile(`^(?:https?://)?(?:www\.)?github\.com/([^/]+/[^/]+)/(?:issues|pull)/(\d+)(?:[/?#].*)?$`)
		typed = url.ReplaceAllString(typed, "$1#$2")
	}
	repo, rest := splitObject(typed)
	aliased := r.Repos.Resolve(repo) + rest
	answer, err := r.ownership(ctx, aliased)
	if err == nil && len(answer.Lines) == 0 && aliased != typed {
		// Lines written before a repository was renamed keep its old name.
		if literal, err := r.ownership(ctx, typed); err != nil || len(literal.Lines) > 0 {
			return literal, err
		}
	}
	return answer, err
}

func (r Register) ownership(ctx context.Context, object string) (Ownership, error) {
	lines, err := r.Records.LinesOnObject(ctx, object)
	if err != nil {
		return Ownership{}, err
	}
	answer := Ownership{Object: object, Lines: events(lines, func(e *Event) bool { return e.Object == object })}
	answer.Positions = positions(answer.Lines)
	slices.SortFunc(answer.Lines, byStamp)
	for _, p := range answer.Positions {
		if r.mayBeStale(p) {
			log, err := r.linesOf(ctx, Identity{Logs: []string{p.Lane}})
			if err != nil {
				return Ownership{}, err
			}
			lines = slices.Concat(lines, log)
		}
	}
	r.markStale(answer.Positions, lines)
	return answer, nil
}
