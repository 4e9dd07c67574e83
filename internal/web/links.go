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

// links makes the URLs of the pages. Each keeps to the register that the visit chose, if it chose one.
type links struct{ base, source string }

// link is text that leads somewhere, or nowhere if its URL is empty.
type link struct{ Text, URL string }

// To is one of our own paths, with some parameters as names and values in turn.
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

// in leads to the pages of one register, or of all.
func (l links) in(source string) links { return links{l.base, source} }

func (l links) named(folder, name, escaped string) string {
	// A browser would resolve these before it sent them.
	if slices.ContainsFunc(strings.Split(escaped, "/"), func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return l.To(folder, "name", name)
	}
	return l.To(folder + escaped)
}

// Lane is a lane's page.
func (l links) Lane(name string) string { return l.named("/lanes/", name, url.PathEscape(name)) }

// Object is an object's page.
func (l links) Object(name string) string { return l.named("/objects/", name, url.PathEscape(name)) }

// Repo is a repository's page.
func (l links) Repo(name string) string {
	return l.named("/repos/", name, strings.ReplaceAll(url.PathEscape(name), "%2F", "/"))
}

// Line is a line of a register among its neighbours.
func (l links) Line(line ident.Line) string { return l.toLine(line) + "#line" }

// toLine names the line's register apart from the visit's, so that a reader of all of them stays one.
func (l links) toLine(line ident.Line, more ...string) string {
	if line.Register.IsAmongOthers() {
		more = append(more, "in", line.Register.Source)
	}
	return l.To("/line", append(more, "file", line.File, "n", fmt.Sprint(line.Ordinal))...)
}

// LinesNaming is the search for all of a lane's names. It keeps to the lane's register, since another may have a lane of that name.
func (l links) LinesNaming(lane ident.Lane) string {
	if lane.Register.IsAmongOthers() {
		return l.To("/search", "naming", lane.Name, "in", lane.Register.Source)
	}
	return l.To("/search", "naming", lane.Name)
}

// Said cuts a line's text into pieces, of which each object is a link.
func (l links) Said(in *ident.Register, text string) (pieces []link) {
	rest := clip(text, longestText)
	for word := range strings.FieldsSeq(rest) {
		for _, object := range rules.ObjectsAmong(word, in.Own) {
			if before, after, found := strings.Cut(rest, object.Written); found && !strings.HasSuffix(word, "…") {
				pieces, rest = append(pieces, link{Text: before}, link{object.Written, l.Object(in.Object(object.Written).Name)}), after
			}
		}
	}
	return append(pieces, link{Text: rest})
}

// ObjectIn links an object that a register's file names. A log's always has a page, since that line is on it.
// A landing's has one only if it is well formed, and a lane's own object is no object.
func (l links) ObjectIn(in *ident.Register, file, name string) link {
	switch {
	case strings.HasPrefix(name, register.LanePrefix) || strings.TrimSpace(name) == "":
		return link{}
	case name != strings.TrimSpace(name), file == register.RegisterPath && !rules.ParseObject(name, rules.NoAliases).WellFormed():
		return link{Text: name}
	case in.IsAmongOthers(): // another register may mean something else by its alias
		return link{name, l.Object(in.Object(name).Name)}
	}
	return link{name, l.Object(name)}
}
