package web

import (
	"context"
	"errors"
	"net/http"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
)

// problem is the page that stands in for one that cannot be shown.
type problem struct {
	Title, Cause string
	Nearest      link
	// Choices are the lanes that a name may mean.
	Choices     []string
	Unavailable bool
}

var errNoSuchPage = fault.NotFound.Errorf("there is no such page")

func loadNothing(context.Context, *visit) (problem, error) { return problem{}, errNoSuchPage }

func (l links) problemWith(err error, status int) problem {
	unknown, isUnknown := errors.AsType[*reads.Unknown](err)
	ambiguous, isAmbiguous := errors.AsType[*reads.Ambiguous](err)
	switch {
	case isAmbiguous:
		return problem{Title: "Which " + ambiguous.Typed + "?", Cause: "Several registers have a lane of that name.", Choices: ambiguous.Lanes}
	case errors.Is(err, errNoSuchPage):
		return problem{Title: "No such page", Cause: "Start from the overview, or search."}
	case isUnknown && unknown.Nearest != "" && (unknown.What == "lane" || unknown.What == "repository"):
		nearest := link{unknown.Nearest, l.Lane(unknown.Nearest)}
		if unknown.What == "repository" {
			nearest.URL = l.Repo(unknown.Nearest)
		}
		return problem{Title: "No such " + unknown.What, Cause: "No " + unknown.What + " is called " + unknown.Name + ".", Nearest: nearest}
	case isUnknown:
		return problem{Title: "No such " + unknown.What, Cause: err.Error()}
	case status == http.StatusNotFound:
		return problem{Title: "Not found", Cause: err.Error()}
	case status == http.StatusBadRequest:
		return problem{Title: "That cannot be asked", Cause: err.Error()}
	}
	return problem{Title: "The index cannot answer: " + string(fault.KindOf(err)), Cause: err.Error(), Unavailable: true}
}
