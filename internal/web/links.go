package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// links builds the URLs of the dashboard's pages. Each URL starts with base, such as /team. If source is set, each URL
// has it as the parameter "source", so that the reader stays with the register that they chose.
type links struct{ base, source string }

// link is a text with its URL. If the URL is empty, the text is shown plain.
type link struct{ Text, URL string }

// To returns the URL of a dashboard path. The query parameters are given as alternating names and values.
func (l links) To(path string, parameters ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(append(parameters, "source", l.source), 2) {
		if pair[1] != "" || pair[0] != "source" {
			query.Set(pair[0], pair[1])
		}
	}
	if len(query) == 0 {
		return l.base + path
	}
	return l.base + path + "?" + query.Encode()
}

// forSource returns links that lead to the view of one register, or to the team's view if source is "all".
func (l links) forSource(source string) links { return links{l.base, source} }

// urlOfNamedPage returns the URL of the page for a name under a folder such as /lanes/. escaped is the name as a URL
// path.
func (l links) urlOfNamedPage(folder, name, escaped string) string {
	// A browser would resolve path segments such as ".." before it sent the request, so such a name goes in a
	// parameter.
	if slices.ContainsFunc(strings.Split(escaped, "/"), func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return l.To(folder, "name", name)
	}
	return l.To(folder + escaped)
}

// Lane returns the URL of a lane's page.
func (l links) Lane(name string) string {
	return l.urlOfNamedPage("/lanes/", name, url.PathEscape(name))
}

// Object returns the URL of an object's page.
func (l links) Object(name string) string {
	return l.urlOfNamedPage("/objects/", name, url.PathEscape(name))
}

// Repo returns the URL of a repository's page.
func (l links) Repo(name string) string {
	return l.urlOfNamedPage("/repos/", name, strings.ReplaceAll(url.PathEscape(name), "%2F", "/"))
}

// Line returns the URL of the page that shows a register's line among its neighbours, scrolled to that line.
func (l links) Line(line ident.Line) string { return l.lineURL(line) + "#line" }

// lineURL returns the URL of a line's page, with any extra parameters. The line's register goes in the parameter "in"
// and not in "source", so that a reader of the team's view stays in that view.
func (l links) lineURL(line ident.Line, extra ...string) string {
	if line.Register.IsAmongOthers() {
		extra = append(extra, "in", line.Register.Source)
	}
	return l.To("/line", append(extra, "file", line.File, "n", fmt.Sprint(line.Ordinal))...)
}

// LinesNaming returns the URL of a search for all of a lane's names. The search is limited to the lane's register,
// since another register may have a lane of the same name.
func (l links) LinesNaming(lane ident.Lane) string {
	if lane.Register.IsAmongOthers() {
		return l.To("/search", "naming", lane.Name, "in", lane.Register.Source)
	}
	return l.To("/search", "naming", lane.Name)
}

// WithObjectLinks splits the text of a register's line into pieces. Each object that the text mentions, such as
// acme/kiln#20, becomes a link to its page, and the other pieces are plain text.
func (l links) WithObjectLinks(in *ident.Register, text string) (pieces []link) {
	rest := clipText(text, maxShownTextBytes)
	for word := range strings.FieldsSeq(rest) {
		for _, object := range rules.ObjectsAmong(word, in.OwnAliases) {
			if before, after, found := strings.Cut(rest, object.Written); found && !strings.HasSuffix(word, "…") {
				pieces, rest = append(pieces, link{Text: before}, link{object.Written, l.Object(in.Object(object.Written).Name)}), after
			}
		}
	}
	return append(pieces, link{Text: rest})
}

// ObjectIn returns a link to the page of an object that a register's file names. An object in a log always has a page,
// since that log line is an event on it. A malformed object in LANES.md has none, and gives plain text. A name such as
// lane:kiln-1 is not a real object, and gives an empty link.
func (l links) ObjectIn(in *ident.Register, file, name string) link {
	switch {
	case strings.HasPrefix(name, register.LanePrefix) || strings.TrimSpace(name) == "":
		return link{}
	case name != strings.TrimSpace(name), file == register.RegisterPath && !rules.ParseObject(name, rules.NoAliases).WellFormed():
		return link{Text: name}
	// The object's repository may be written as an alias. The link has the full name, since another register may use
	// that alias for a different repository.
	case in.IsAmongOthers():
		return link{name, l.Object(in.Object(name).Name)}
	}
	return link{name, l.Object(name)}
}
