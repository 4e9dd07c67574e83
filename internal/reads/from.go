package reads

import (
	"slices"

	"lanes-index/internal/incident"
)

// From says which register an item is from, in an answer for all of them.
type From struct {
	Source string `json:"source,omitempty"`
	// Label is what stands before the item's lanes, if the answer is for people.
	Label string `json:"-"`
}

func (v *View) from() From { return From{v.source, v.label} }

// The methods of this file mark an item as a view's, and put its label before each lane.

func (v *View) labelled(lanes []string) []string {
	if v.label == "" {
		return lanes
	}
	named := make([]string, len(lanes))
	for i, lane := range lanes {
		named[i] = v.label + lane
	}
	return named
}

func (v *View) labelledOrNil(lane *string) *string {
	if lane == nil {
		return nil
	}
	return new(v.label + *lane)
}

// markHold leaves DisplacedBy alone: those lanes are of the same register, and the list is shared by a crowd.
func (v *View) markHold(h Hold) Hold {
	h.From, h.Lane, h.PresentLane = v.from(), v.label+h.Lane, v.label+h.PresentLane
	if h.TakenBy != "" {
		h.TakenBy = v.label + h.TakenBy
	}
	return h
}

func (v *View) markLane(l Lane) Lane {
	l.From, l.Lane = v.from(), v.label+l.Lane
	return l
}

func (v *View) markLanding(l Landing) Landing {
	l.From, l.Lane, l.PresentLane = v.from(), v.label+l.Lane, v.label+l.PresentLane
	return l
}

func (v *View) markConcern(c Finding) Finding {
	c.From, c.Lane = v.from(), v.labelledOrNil(c.Lane)
	return c
}

func (v *View) markEvent(e TimelineItem) TimelineItem {
	e.From, e.Lane = v.from(), v.labelledOrNil(e.Lane)
	return e
}

func (v *View) markHistoryLine(line HistoryLine) HistoryLine {
	line.From, line.Lane = v.from(), v.label+line.Lane
	return line
}

func (v *View) markMatch(m Match) Match {
	m.From = v.from()
	if m.Lane != "" {
		m.Lane = v.label + m.Lane
	}
	return m
}

func (v *View) markProblem(p Problem) Problem {
	p.From = v.from()
	return p
}

// markIncident has only a person's answer to change: an incident has its source, and its sentences have the label.
func (v *View) markIncident(i incident.Incident) incident.Incident {
	if v.label == "" {
		return i
	}
	i.Lanes, i.Remedies = v.labelled(i.Lanes), slices.Clone(i.Remedies)
	i.Lines = slices.Clone(i.Lines)
	for n := range i.Lines {
		i.Lines[n].Source = v.source
	}
	for n := range i.Remedies {
		i.Remedies[n].Source = v.source
	}
	return i
}
