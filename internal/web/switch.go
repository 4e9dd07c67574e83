package web

import (
	"cmp"
	"net/url"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/rules"
)

// registerChoice is an entry of the menu that switches register. It links to the current page in another view.
type registerChoice struct {
	link
	// Synced is left out of a page's version, since it changes with each check.
	Synced  string `json:"-"`
	Current bool
}

// registerChoices returns the entries of the menu that switches register, or nil if there is nothing to choose from.
func (v *visit) registerChoices() []registerChoice {
	registers, names, shown := v.snapshot.Registers(), v.snapshot.ShortNames(), v.shownSource()
	if len(registers) < 2 && !v.snapshot.WantsTeamView() && v.parameter("source") == "" {
		return nil
	}
	choices := []registerChoice{{link{"All registers", v.samePageIn(open.AllSources)}, "", shown == open.AllSources}}
	for _, p := range registers {
		choices = append(choices, registerChoice{link{names[p.Source], v.samePageIn(p.Source)}, v.lastSynced(p.Source, p.IndexedUTC), p.Source == shown})
	}
	return choices
}

// shownSource returns the source of the view that the page shows, or "" if no view is open.
func (v *visit) shownSource() string {
	if v.view == nil {
		return ""
	}
	return v.view.Origin.Source
}

// samePageIn returns the URL of the current page, with its filters, in the view of another source. A lane or a line in
// the URL still refers to its own register, whichever view shows it.
func (v *visit) samePageIn(source string) string {
	to, query := v.links.forSource(source), v.request.URL.Query()
	path := strings.TrimPrefix(v.request.URL.EscapedPath(), v.links.base)
	switch {
	case strings.HasPrefix(path, "//"): // A browser would read a path that starts with // as a host name.
		return to.To("/")
	case strings.HasPrefix(path, "/lanes/"):
		return to.Lane(v.laneSeenFrom(source, cmp.Or(v.lane.SeenFrom(nil), v.subjectName())))
	case path == "/line" && v.shownSource() != open.AllSources:
		query.Set("in", cmp.Or(query.Get("in"), v.snapshot.SourceName(), v.shownSource()))
	case query.Get("lane") != "":
		query.Set("lane", v.laneSeenFrom(source, query.Get("lane")))
	}
	query.Del("page")
	query.Set("source", source)
	return v.links.base + path + "?" + query.Encode()
}

// laneSeenFrom converts a lane's name from the current view to the view of source, by adding or removing its register's
// label. A bare name in the team's view belongs to no single register, so it stays bare.
func (v *visit) laneSeenFrom(source, lane string) string {
	names := v.snapshot.ShortNames()
	if shownRegister := names[v.shownSource()]; shownRegister != "" && !strings.Contains(lane, "/") {
		lane = shownRegister + "/" + lane
	}
	if label := names[source] + "/"; source != open.AllSources && len(lane) > len(label) && rules.SameName(lane[:len(label)], label) {
		return lane[len(label):]
	}
	return lane
}

// registerFilter says to which register a list of lines is limited. Register is nil if the list is not limited to one
// of several.
type registerFilter struct {
	Register *ident.Register
	// In is the value of the parameter "in", which may be empty. ToAll is the URL of the same list for every register.
	In, ToAll string
}

func (v *visit) newRegisterFilter(only *ident.Register) registerFilter {
	// samePageIn has just encoded the URL, so parsing it cannot fail.
	wider, _ := url.Parse(v.samePageIn(open.AllSources))
	query := wider.Query()
	query.Del("in")
	wider.RawQuery = query.Encode()
	return registerFilter{only, v.parameter("in"), wider.String()}
}
