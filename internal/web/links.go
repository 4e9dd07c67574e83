package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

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

// in keeps to an item's register, if it is one of several.
func (l links) in(source string) links { return links{l.base, cmp.Or(source, l.source)} }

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

// Line is a line of a register among its neighbours. The source is empty on a page of one register.
func (l links) Line(source, file string, ordinal int64) string {
	return l.in(source).To("/line", "file", file, "n", fmt.Sprint(ordinal)) + "#line"
}

// ObjectIn links an object that a file names. A log's always has a page, since that line is on it.
// A landing's has one only if it is well formed, and a lane's own object is no object.
func (l links) ObjectIn(file, name string) link {
	switch {
	case strings.HasPrefix(name, register.LanePrefix) || strings.TrimSpace(name) == "":
		return link{}
	case name != strings.TrimSpace(name), file == register.RegisterPath && !rules.ParseObject(name, rules.NoAliases).WellFormed():
		return link{Text: name}
	}
	return link{name, l.Object(name)}
}
