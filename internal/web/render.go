package web

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

//go:embed templates assets
var files embed.FS

// parseTemplates runs when the server starts, so that a sync does not pay for it.
func parseTemplates(to links) map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"short": func(text string) string { return clip(text, 80) },
		"text":  func(text string) string { return clip(text, longestText) },
		"whole": term.Visible, "value": record.Value[string], "number": record.Value[int64], "sha": record.ShortSHA,
		"age": age, "span": term.Span, "pieces": pieces, "lasted": lasted, "lower": register.Fold,
		"path": to.To, "laneURL": to.Lane, "repoURL": to.Repo, "lineURL": to.Line, "objectURL": to.Object, "objectIn": to.ObjectIn,
		"landingOf": func(repo *string, pr string) link {
			if repo == nil {
				return link{Text: "PR #" + pr}
			}
			return to.ObjectIn(register.RegisterPath, *repo+"#"+pr)
		},
	}).ParseFS(files, "templates/shared/*.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/*.html") // the pattern is valid
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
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

func age(stamp string) string {
	if t, ok := register.StampTime(stamp); ok {
		return term.Age(time.Since(t))
	}
	return "–"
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
