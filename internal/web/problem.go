package web

import (
	"context"
	"errors"
	"net/http"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
)

// problem is the page that stands in for one that cannot be shown.
type problem struct {
	Title, Cause string
	Nearest      link
	// Choices are what a name may mean.
	Choices     []link
	Notes       []notice
	Unavailable bool
}

var errNoSuchPage = fault.NotFound.Errorf("there is no such page")

func loadNothing(context.Context, *visit) (problem, error) { return problem{}, errNoSuchPage }

func (l links) problemWith(err error, status int) problem {
	unknown, isUnknown := errors.AsType[*reads.Unknown](err)
	ambiguous, isAmbiguous := errors.AsType[*reads.Ambiguous](err)
	_, isOver := errors.AsType[*overError](err)
	switch {
	case isOver: // The bar above it says what has become of the incident.
		return problem{Title: "No longer open", Cause: "No open incident has this id now."}
	case isAmbiguous:
		return l.choiceOf(ambiguous)
	case errors.Is(err, errNoSuchPage):
		return problem{Title: "No such page", Cause: "Start from the overview, or search."}
	case isUnknown && unknown.Nearest != "" && (unknown.What == "lane" || unknown.What == "repository"):
		nearest := link{unknown.Nearest, l.Lane(unknown.Nearest)}
		if unknown.What == "repository" {
			nearest.URL = l.Repo(unknown.Nearest)
		}
		return problem{Title: "No such " + unknown.What, Cause: "No " + unknown.What + " is called " + unknown.Name + ".", Nearest: nearest}
	case isUnknown && unknown.What == reads.LaneSubject:
		return problem{Title: "No such lane", Cause: "No lane is called " + unknown.Name + ".", Choices: []link{{"All the lanes", l.To("/", "state", "all") + "#list"}}}
	case isUnknown:
		return problem{Title: "No such " + unknown.What, Cause: err.Error()}
	case status == http.StatusNotFound:
		return problem{Title: "Not found", Cause: err.Error()}
	case status == http.StatusBadRequest:
		return problem{Title: "That cannot be asked", Cause: withoutFlags(err)}
	}
	return problem{Title: "The index cannot answer: " + string(fault.KindOf(err)), Cause: err.Error(), Unavailable: true}
}

func (l links) choiceOf(ambiguous *reads.Ambiguous) problem {
	cause, page := "The registers' aliases take that name to different repositories.", l.Repo
	switch ambiguous.Type {
	case reads.LaneSubject:
		cause, page = "Several registers have a lane of that name.", l.Lane
	case reads.ObjectSubject:
		page = l.Object
	}
	return problem{Title: "Which " + ambiguous.Typed + "?", Cause: cause, Choices: lists.Map(ambiguous.Choices, func(name string) link { return link{name, page(name)} })}
}
