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
var embeddedFiles embed.FS

// parseTemplates returns each page's template by name, with URL functions that use the given links. It is not run at
// package initialisation, so that a sync does not pay for it.
func parseTemplates(to links) map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"short": func(text string) string { return clipText(text, 80) },
		"text":  func(text string) string { return clipText(text, maxShownTextBytes) },
		"whole": term.Visible, "value": record.Value[string], "number": record.Value[int64], "sha": record.ShortSHA,
		"moment": displayTimeOf, "stamp": stampOfEpoch, "tone": badgeClassOf, "span": term.FormatSeconds, "pieces": splitAtBackticks, "lasted": durationBetween, "lower": register.Fold, "id": itemID,
		"baseName": path.Base, "phases": command.DescribeKnownPhases, "lane": record.Value[ident.Lane],
		"asset": func(name string) string { return to.base + "/assets/" + name }, "source": func() string { return to.source },
		"path": to.To, "laneURL": to.Lane, "repoURL": to.Repo, "lineURL": to.Line, "objectURL": to.Object, "objectIn": to.ObjectIn, "linesNaming": to.LinesNaming, "said": to.WithObjectLinks,
		"firstLanes": func(lanes []ident.Lane) []ident.Lane { return lists.First(lanes, 8) },
		"landingOf": func(in *ident.Register, repo *string, pr string) link {
			if repo == nil {
				return link{Text: "PR #" + pr}
			}
			return to.ObjectIn(in, register.RegisterPath, *repo+"#"+pr)
		},
	}).ParseFS(embeddedFiles, "templates/shared/*.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(embeddedFiles, "templates/*.html") // Glob fails only for a malformed pattern.
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(embeddedFiles, name))
	}
	return pages
}

// itemID returns an HTML id for an item of a list. The id is a hash of parts, so it stays the same from one commit to
// the next, and a refresh can keep the focus and the selection on that item.
func itemID(kind string, parts ...string) string {
	return fmt.Sprintf("%s-%.6x", kind, sha256.Sum256([]byte(strings.Join(parts, "\n"))))
}

// durationBetween formats the time between two Unix times. It returns "" if either is nil.
func durationBetween(from, to *int64) string {
	if from == nil || to == nil {
		return ""
	}
	return term.FormatSeconds(max(*to-*from, 0))
}

// render writes a page. It renders into a buffer first, so that a failed template gives a status 500 and not half a
// page.
func render[T any](w http.ResponseWriter, status int, page *template.Template, content pageFrame[T]) {
	var html bytes.Buffer
	if err := page.Execute(&html, content); err != nil {
		slog.Error("a page failed to render", "page", content.Name, "cause", err.Error())
		http.Error(w, "The page failed to render: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // An error means that the browser has gone.
}

const maxShownTextBytes = 1500

// clipText cuts text to limit bytes, so that no register can make a page huge. It also makes visible the control
// characters that could reorder the text on screen.
func clipText(text string, limit int) string {
	if len(text) <= limit {
		return term.Visible(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return term.Visible(text[:limit]) + "…"
}

// displayTime is a stamp as a page shows it without JavaScript. The page's script converts it to the reader's time
// zone, and keeps its age up to date.
type displayTime struct{ Stamp, Clock, Age string }

// displayTimeOf formats a stamp for a page. For a stamp that is not a valid time, it sets only Clock, to the stamp's
// text.
func displayTimeOf(stamp string) displayTime {
	t, ok := register.StampTime(stamp)
	if !ok {
		return displayTime{Clock: clipText(stamp, 80)}
	}
	age := term.Age(time.Since(t)) + " ago"
	if time.Until(t) > time.Minute {
		age = "in " + term.Age(time.Until(t))
	}
	return displayTime{register.Stamp(t), t.Format("2006-01-02 15:04 UTC"), age}
}

// textPiece is part of a text. A template highlights the piece if it is Marked.
type textPiece struct {
	Text   string
	Marked bool
}

// splitAtBackticks splits one of the program's own messages into pieces, and marks the commands, which stand between
// backticks.
func splitAtBackticks(message string) (all []textPiece) {
	for i, text := range strings.Split(clipText(message, 4000), "`") {
		all = append(all, textPiece{text, i%2 == 1})
	}
	return all
}
