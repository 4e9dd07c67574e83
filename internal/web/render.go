package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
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
func parseTemplates() map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"short": func(text string) string { return clip(text, 80) },
		"text":  func(text string) string { return clip(text, longestText) },
		"whole": func(text string) string { return clip(text, 200_000) },
		"value": record.Value[string], "number": record.Value[int64], "sha": record.ShortSHA, "age": age, "pieces": pieces,
		"laneURL": laneURL, "objectURL": objectURL,
		"isObject": func(object string) bool { return object != "" && !strings.HasPrefix(object, register.LanePrefix) },
	}).ParseFS(files, "templates/shared/*.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/*.html") // the pattern is valid
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
}

func render[T any](w http.ResponseWriter, status int, page *template.Template, content frame[T]) {
	var html bytes.Buffer
	if err := page.Execute(&html, content); err != nil {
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

func laneURL(lane string) string     { return "/lanes/" + url.PathEscape(lane) }
func objectURL(object string) string { return "/objects/" + url.PathEscape(object) }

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

// paged is one page of a list.
type paged[T any] struct {
	Items              []T
	First, Last, Total int
	Previous, Next     string // URLs, or empty
}

const pageSize = 100

func paginate[T any](v *visit, all []T) paged[T] {
	number := 1
	_, _ = fmt.Sscan(v.parameter("page"), &number) // anything else is the first
	number = max(1, min(number, (len(all)+pageSize-1)/pageSize))
	link := func(number int) string {
		parameters := v.request.URL.Query()
		parameters.Set("page", fmt.Sprint(number))
		return "?" + parameters.Encode() + "#list"
	}
	p := paged[T]{First: (number-1)*pageSize + 1, Last: min(number*pageSize, len(all)), Total: len(all)}
	if p.Items = all[p.First-1 : p.Last]; number > 1 {
		p.Previous = link(number - 1)
	}
	if p.Last < p.Total {
		p.Next = link(number + 1)
	}
	return p
}
