package web

import (
	"context"
	"errors"
	"net/http"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
)

// problemPage is the error page, which is shown in place of a page that cannot be built.
type problemPage struct {
	Title, Cause string
	Nearest      link
	// Choices holds links to offer the reader, such as each thing that an ambiguous name may mean.
	Choices     []link
	Notes       []notice
	Unavailable bool
}

var errNoSuchPage = fault.NotFound.Errorf("there is no such page")

func loadNoSuchPage(context.Context, *visit) (problemPage, error) {
	return problemPage{}, errNoSuchPage
}

// problemPageFor returns the error page that explains err.
func (l links) problemPageFor(err error, status int) problemPage {
	unknown, isUnknown := errors.AsType[*reads.UnknownNameError](err)
	ambiguous, isAmbiguous := errors.AsType[*reads.AmbiguousNameError](err)
	_, isOver := errors.AsType[*incidentOverError](err)
	switch {
	case isOver: // The status bar says what has become of the incident.
		return problemPage{Title: "No longer open", Cause: "No open incident has this id now."}
	case isAmbiguous:
		return l.ambiguityPage(ambiguous)
	case errors.Is(err, errNoSuchPage):
		return problemPage{Title: "No such page", Cause: "Start from the overview, or search."}
	case isUnknown && unknown.Nearest != "" && (unknown.What == "lane" || unknown.What == "repository"):
		nearest := link{unknown.Nearest, l.Lane(unknown.Nearest)}
		if unknown.What == "repository" {
			nearest.URL = l.Repo(unknown.Nearest)
		}
		return problemPage{Title: "No such " + unknown.What, Cause: "No " + unknown.What + " is called " + unknown.Name + ".", Nearest: nearest}
	case isUnknown && unknown.What == reads.LaneSubject:
		return problemPage{Title: "No such lane", Cause: "No lane is called " + unknown.Name + ".", Choices: []link{{"All the lanes", l.To("/", "state", "all") + "#list"}}}
	case isUnknown:
		return problemPage{Title: "No such " + unknown.What, Cause: err.Error()}
	case status == http.StatusNotFound:
		return problemPage{Title: "Not found", Cause: err.Error()}
	case status == http.StatusBadRequest:
		return problemPage{Title: "That cannot be asked", Cause: messageWithoutFlags(err)}
	}
	return problemPage{Title: "The index cannot answer: " + string(fault.KindOf(err)), Cause: err.Error(), Unavailable: true}
}

// ambiguityPage returns the error page that asks which lane, repository or object a name means.
func (l links) ambiguityPage(ambiguous *reads.AmbiguousNameError) problemPage {
	cause, urlOf := "The registers' aliases take that name to different repositories.", l.Repo
	switch ambiguous.Type {
	case reads.LaneSubject:
		cause, urlOf = "Several registers have a lane of that name.", l.Lane
	case reads.ObjectSubject:
		urlOf = l.Object
	}
	return problemPage{Title: "Which " + ambiguous.Typed + "?", Cause: cause, Choices: lists.Map(ambiguous.Choices, func(name string) link { return link{name, urlOf(name)} })}
}
