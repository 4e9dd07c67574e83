package web

import (
	"cmp"
	"strings"

	"lanes-index/internal/reads/open"
)

// registerChoice leads to the page that is shown, as another register has it.
type registerChoice struct {
	link
	Synced  string
	Current bool
}

// registerChoices is empty where there is nothing to choose from. Shown is the source of the view, if there is one.
func (v *visit) registerChoices(index open.Index, shown string) []registerChoice {
	registers, names := v.snapshot.Registers(), v.snapshot.ShortNames()
	if len(registers) < 2 && !index.All && v.parameter("source") == "" {
		return nil
	}
	choices := []registerChoice{{link{"All registers", v.samePageIn(open.AllSources, shown, names)}, "", shown == open.AllSources}}
	for _, p := range registers {
		choices = append(choices, registerChoice{link{names[p.Source], v.samePageIn(p.Source, shown, names)}, v.synced(p.Source, p.IndexedUTC), p.Source == shown})
	}
	return choices
}

// samePageIn keeps the path and the filters. A lane has its register's label only among all of them, and a line is of one register alone.
func (v *visit) samePageIn(source, shown string, shortNames map[string]string) string {
	to, query := v.links.in(source), v.request.URL.Query()
	relabel := func(lane string) string {
		if source == open.AllSources && shortNames[shown] != "" {
			return shortNames[shown] + "/" + lane
		}
		for _, short := range shortNames {
			if bare, labelled := strings.CutPrefix(lane, short+"/"); labelled && shown == open.AllSources && source != open.AllSources {
				return bare
			}
		}
		return lane
	}
	path := strings.TrimPrefix(v.request.URL.EscapedPath(), v.links.base)
	switch owner := cmp.Or(query.Get("in"), shown); {
	case strings.HasPrefix(path, "/lanes/"):
		return to.Lane(relabel(v.name()))
	case path == "/line" && source == open.AllSources:
		query.Set("in", owner)
	case path == "/line" && source != owner, strings.HasPrefix(path, "//"): // a browser would take that for a host
		return to.To("/")
	case query.Get("lane") != "":
		query.Set("lane", relabel(query.Get("lane")))
	}
	query.Del("page")
	query.Set("source", source)
	return v.links.base + path + "?" + query.Encode()
}
