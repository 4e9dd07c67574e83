package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// links makes the URLs of the pages. It is the base path.
type links string

// link is text that leads somewhere, or nowhere if its URL is empty.
type link struct{ Text, URL string }

// To is one of our own paths.
func (l links) To(path string) string { return string(l) + path }

func (l links) named(folder, name, escaped string) string {
	// A browser would resolve these before it sent them.
	if slices.ContainsFunc(strings.Split(escaped, "/"), func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return l.To(folder + "?name=" + url.QueryEscape(name))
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

// Line is a line among its neighbours.
func (l links) Line(file string, ordinal int64) string {
	return l.To(fmt.Sprintf("/line?file=%s&n=%d#line", url.QueryEscape(file), ordinal))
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

// laneIfKnown links a name from an inventory or from prose, which may be no lane of the register's.
func (l links) laneIfKnown(directory rules.Directory, name string) link {
	if _, known := directory.Find(name); !known {
		return link{Text: name}
	}
	return link{name, l.Lane(name)}
}
