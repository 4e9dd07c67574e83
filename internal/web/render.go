package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"lanes-index/internal/command"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

//go:embed templates assets
var files embed.FS

// parseTemplates runs when a page is first asked for, so that a sync does not pay for it.
func parseTemplates(to links) map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"short": func(text string) string { return clip(text, 80) },
		"text":  func(text string) string { return clip(text, longestText) },
		"whole": term.Visible, "value": record.Value[string], "number": record.Value[int64], "sha": record.ShortSHA,
		"moment": momentOf, "stamp": stampOf, "tone": toneOf, "span": term.Span, "pieces": pieces, "lasted": lasted, "lower": register.Fold, "id": itemID,
		"baseName": path.Base, "phases": command.KnownPhases, "lane": record.Value[ident.Lane],
		"asset": func(name string) string { return to.base + "/assets/" + name }, "source": func() string { return to.source },
		"path": to.To, "laneURL": to.Lane, "repoURL": to.Repo, "lineURL": to.Line, "objectURL": to.Object, "objectIn": to.ObjectIn, "linesNaming": to.LinesNaming, "said": to.Said,
		"firstLanes": func(lanes []ident.Lane) []ident.Lane { return lists.First(lanes, 8) },
		"landingOf": func(in *ident.Register, repo *string, pr string) link {
			if repo == nil {
				return link{Text: "PR #" + pr}
			}
			return to.ObjectIn(in, register.RegisterPath, *repo+"#"+pr)
		},
	}).ParseFS(files, "templates/shared/*.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/*.html") // the pattern is valid
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
}

// itemID gives a row an id that stays with it from one commit to the next, so that the focus and a selection do too.
func itemID(kind string, parts ...string) string {
	return fmt.Sprintf("%s-%.6x", kind, sha256.Sum256([]byte(strings.Join(parts, "\n"))))
}

// lasted is empty unless both ends are known.
func lasted(from, to *int64) string {
	if from == nil || to == nil {
		return ""
	}
	return term.Span(max(*to-*from, 0))
}

func render[T any](w http.ResponseWriter, status int, page *template.Template, content frame[T]) {
	var html bytes.Buffer
	if err := page.Execute(&html, content); err != nil {
		slog.Error("a page failed to render", "page", content.Name, "cause", err.Error())
		http.Error(w, "The page failed to render: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the browser has gone
}

const longestText = 1500

// clip bounds a page whatever the register holds, and shows the characters that would reorder it.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return term.Visible(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return term.Visible(text[:limit]) + "…"
}

// moment is a stamp as it reads without the script, which puts it in the reader's zone and keeps its age counting.
type moment struct{ Stamp, Clock, Age string }

// momentOf has only a Clock for a stamp that is not in the calendar.
func momentOf(stamp string) moment {
	t, ok := register.StampTime(stamp)
	if !ok {
		return moment{Clock: clip(stamp, 80)}
	}
	age := term.Age(time.Since(t)) + " ago"
	if time.Until(t) > time.Minute {
		age = "in " + term.Age(time.Until(t))
	}
	return moment{register.Stamp(t), t.Format("2006-01-02 15:04 UTC"), age}
}

// piece is part of a text, which a template may set off from the rest.
type piece struct {
	Text   string
	Marked bool
}

// pieces marks the commands in one of our messages, which stand between backticks.
func pieces(message string) (all []piece) {
	for i, text := range strings.Split(clip(message, 4000), "`") {
		all = append(all, piece{text, i%2 == 1})
	}
	return all
}
