package web

import (
	"cmp"
	"net/url"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/rules"
)

// registerChoice leads to the page that is shown, in another view.
type registerChoice struct {
	link
	// Synced is no part of a page's version, since it changes with each check.
	Synced  string `json:"-"`
	Current bool
}

// registerChoices is empty where there is nothing to choose from.
func (v *visit) registerChoices() []registerChoice {
	registers, names, shown := v.snapshot.Registers(), v.snapshot.ShortNames(), v.shown()
	if len(registers) < 2 && !v.snapshot.WantsTeamView() && v.parameter("source") == "" {
		return nil
	}
	choices := []registerChoice{{link{"All registers", v.samePageIn(open.AllSources)}, "", shown == open.AllSources}}
	for _, p := range registers {
		choices = append(choices, registerChoice{link{names[p.Source], v.samePageIn(p.Source)}, v.synced(p.Source, p.IndexedUTC), p.Source == shown})
	}
	return choices
}

// shown is the source of the view, or is empty if there is none.
func (v *visit) shown() string {
	if v.view == nil {
		return ""
	}
	return v.view.Origin.Source
}

// samePageIn keeps the path and the filters. A lane and a line stay those of their own register, whichever view shows them.
func (v *visit) samePageIn(source string) string {
	to, query := v.links.in(source), v.request.URL.Query()
	path := strings.TrimPrefix(v.request.URL.EscapedPath(), v.links.base)
	switch {
	case strings.HasPrefix(path, "//"): // A browser would take that for a host.
		return to.To("/")
	case strings.HasPrefix(path, "/lanes/"):
		return to.Lane(v.laneSeenFrom(source, cmp.Or(v.lane.SeenFrom(nil), v.name())))
	case path == "/line" && v.shown() != open.AllSources:
		query.Set("in", cmp.Or(query.Get("in"), v.snapshot.SourceName(), v.shown()))
	case query.Get("lane") != "":
		query.Set("lane", v.laneSeenFrom(source, query.Get("lane")))
	}
	query.Del("page")
	query.Set("source", source)
	return v.links.base + path + "?" + query.Encode()
}

// laneSeenFrom is the name that a lane of this page has in the view of a source. In the team's view a bare name is no one register's, and stays bare.
func (v *visit) laneSeenFrom(source, lane string) string {
	names := v.snapshot.ShortNames()
	if own := names[v.shown()]; own != "" && !strings.Contains(lane, "/") {
		lane = own + "/" + lane
	}
	if label := names[source] + "/"; source != open.AllSources && len(lane) > len(label) && rules.SameName(lane[:len(label)], label) {
		return lane[len(label):]
	}
	return lane
}

// narrowing says to which register a list of lines keeps, if it keeps to one of several.
type narrowing struct {
	Register *ident.Register
	// In is the parameter that says so, if there is one, and ToAll leads to the same list of every register.
	In, ToAll string
}

func (v *visit) narrowing(only *ident.Register) narrowing {
	wider, _ := url.Parse(v.samePageIn(open.AllSources)) // It has just been encoded.
	query := wider.Query()
	query.Del("in")
	wider.RawQuery = query.Encode()
	return narrowing{only, v.parameter("in"), wider.String()}
}
