package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
)

const (
	queueDeadline = 30 * time.Second
	readDeadline  = 10 * time.Second
)

// queue lets a few requests use the index at a time, so that a crowd of tabs cannot use up a server's connections.
type queue chan struct{}

func newQueue(width int) queue { return make(queue, width) }

// read connects for one request.
func (q queue) read(ctx context.Context, index reads.Index, use func(context.Context, *reads.Snapshot) error) error {
	select {
	case q <- struct{}{}:
		defer func() { <-q }()
	case <-time.After(queueDeadline):
		return fault.Unreachable.Errorf("earlier requests are still waiting for the index; see `lanes-index status`")
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()
	return index.Read(ctx, func(snapshot *reads.Snapshot) error { return use(ctx, snapshot) })
}

type site struct {
	Options
	links     links
	templates map[string]*template.Template // by file name
	// Each has its own, so that a probe never waits for a page, nor a page for a search.
	pages, searches, probes, scrapes queue
}

// statusOf also logs a failure that is the server's, unless the client has gone.
func statusOf(r *http.Request, err error) int {
	switch fault.KindOf(err) {
	case fault.BadInput:
		return http.StatusBadRequest
	case fault.NotFound:
		return http.StatusNotFound
	default:
		if r.Context().Err() == nil {
			slog.Error("the index cannot answer", "path", r.URL.Path, "kind", fault.KindOf(err), "cause", err.Error())
		}
		return http.StatusServiceUnavailable
	}
}

// visit is one request for a page, and one snapshot of the index.
type visit struct {
	request  *http.Request
	links    links
	snapshot *reads.Snapshot
	// register is nil if it cannot answer, which only a page that does without it can meet.
	register *reads.Indexed
}

func (v *visit) parameter(name string) string {
	return strings.TrimSpace(v.request.URL.Query().Get(name))
}

// name is what the path names. One that a browser would take for a path of dots comes as a parameter.
func (v *visit) name() string { return cmp.Or(v.request.PathValue("name"), v.parameter("name")) }

func ask[T any](ctx context.Context, v *visit, question reads.Question[T]) (reads.Answer[T], error) {
	return question(ctx, v.register.View)
}

// page is a template, and what fills it.
type page[T any] struct {
	name            string
	load            func(context.Context, *visit) (T, error)
	queue           queue // nil for the usual one
	withoutRegister bool
}

// frame is what the layout gets: the parts around a page, and the page.
type frame[T any] struct {
	Name      string
	Freshness freshness
	Page      T
}

// redirect is the error of a page that is another's.
type redirect string

func (r redirect) Error() string { return "see " + string(r) }

func serve[T any](s *site, p page[T]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f := frame[T]{Name: p.name}
		err := cmp.Or(p.queue, s.pages).read(r.Context(), s.Index, func(ctx context.Context, snapshot *reads.Snapshot) error {
			fetched := s.lastFetch(ctx)
			register, err := snapshot.Register(ctx, s.Settings)
			if err != nil && !p.withoutRegister {
				return err
			}
			if err != nil {
				register = nil
			}
			f.Page, err = p.load(ctx, &visit{r, s.links, snapshot, register})
			f.Freshness = s.freshnessOf(register, <-fetched)
			return err
		})
		if target, ok := errors.AsType[redirect](err); ok {
			http.Redirect(w, r, string(target), http.StatusSeeOther)
			return
		}
		if err != nil {
			status := statusOf(r, err)
			render(w, status, s.templates["problem"], frame[problem]{"problem", f.Freshness, s.problemWith(err, status)})
			return
		}
		render(w, http.StatusOK, s.templates[p.name], f)
	}
}

// problem is the page that stands in for one that cannot be shown.
type problem struct {
	Title, Cause string
	Nearest      link
	Unavailable  bool
}

var errNoSuchPage = fault.NotFound.Errorf("there is no such page")

func loadNothing(context.Context, *visit) (problem, error) { return problem{}, errNoSuchPage }

func (s *site) problemWith(err error, status int) problem {
	unknown, isUnknown := errors.AsType[*reads.Unknown](err)
	switch {
	case errors.Is(err, errNoSuchPage):
		return problem{Title: "No such page", Cause: "Start from the overview, or search."}
	case isUnknown && unknown.Nearest != "" && (unknown.What == "lane" || unknown.What == "repository"):
		nearest := link{unknown.Nearest, s.links.Lane(unknown.Nearest)}
		if unknown.What == "repository" {
			nearest.URL = s.links.Repo(unknown.Nearest)
		}
		return problem{Title: "No such " + unknown.What, Cause: "No " + unknown.What + " is called " + unknown.Name + ".", Nearest: nearest}
	case isUnknown:
		return problem{Title: "No such " + unknown.What, Cause: err.Error()}
	case status == http.StatusNotFound:
		return problem{Title: "Not found", Cause: err.Error()}
	case status == http.StatusBadRequest:
		return problem{Title: "That cannot be asked", Cause: err.Error()}
	}
	return problem{Title: "The index cannot answer: " + string(fault.KindOf(err)), Cause: err.Error(), Unavailable: true}
}
