package web

import (
	"cmp"
	"net/url"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/rules"
)

// registerChoice is an entry of the "Switch register" menu. It links to the current page for one register, or for all.
type registerChoice struct {
	link
	// Synced is when the register was last known to be current. It is hidden from JSON so that pageVersion ignores it,
	// since it changes with every fetch by a host.
	Synced  string `json:"-"`
	Current bool
}

// registerChoices returns the entries of the "Switch register" menu, or nil if there is nothing to choose from.
func (v *visit) registerChoices() []registerChoice {
	registers, names, shown := v.snapshot.Registers(), v.snapshot.ShortNames(), v.shownSource()
	if len(registers) < 2 && !v.snapshot.WantsTeamView() && v.parameter("source") == "" {
		return nil
	}
	choices := []registerChoice{{link{"All registers", v.samePageURLIn(open.AllSources)}, "", shown == open.AllSources}}
	for _, p := range registers {
		choices = append(choices, registerChoice{link{names[p.Source], v.samePageURLIn(p.Source)}, v.lastSynced(p.Source, p.IndexedUTC), p.Source == shown})
	}
	return choices
}

// shownSource returns the source name of the register that the page is for. It returns "all" in the team's view, and ""
// if no view is open.
func (v *visit) shownSource() string {
	if v.view == nil {
		return ""
	}
	return v.view.Origin.Source
}

// samePageURLIn returns the URL of the current page, with its filters, for another register, or for the team if source
// is "all". If the URL names a lane or a line, it is adjusted so that it still means the same lane or line.
func (v *visit) samePageURLIn(source string) string {
	to, query := v.links.forSource(source), v.request.URL.Query()
	path := strings.TrimPrefix(v.request.URL.EscapedPath(), v.links.base)
	switch {
	case strings.HasPrefix(path, "//"): // A browser would read a path that starts with // as a host name.
		return to.To("/")
	case strings.HasPrefix(path, "/lanes/"):
		return to.Lane(v.laneNameInView(source, cmp.Or(v.lane.SeenFrom(nil), v.subjectName())))
	case path == "/line" && v.shownSource() != open.AllSources:
		query.Set("in", cmp.Or(query.Get("in"), v.snapshot.ChosenSource(), v.shownSource()))
	case query.Get("lane") != "":
		query.Set("lane", v.laneNameInView(source, query.Get("lane")))
	}
	query.Del("page")
	query.Set("source", source)
	return v.links.base + path + "?" + query.Encode()
}

// laneNameInView converts a lane's name from the current view to the view of source. For example, kiln-1 in eli's view
// is eli/kiln-1 in dana's, and the reverse. A bare kiln-1 in the team's view belongs to no single register, so it stays
// bare.
func (v *visit) laneNameInView(source, lane string) string {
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
	// The URL has just been encoded, so parsing it cannot fail.
	wider, _ := url.Parse(v.samePageURLIn(open.AllSources))
	query := wider.Query()
	query.Del("in")
	wider.RawQuery = query.Encode()
	return registerFilter{only, v.parameter("in"), wider.String()}
}
