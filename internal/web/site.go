package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
)

const (
	queueDeadline = 30 * time.Second
	readDeadline  = 10 * time.Second
)

// queue lets a few requests use the index at a time, so that a crowd of tabs cannot use up a server's connections.
type queue chan struct{}

func newQueue(width int) queue { return make(queue, width) }

// read connects for one request.
func (q queue) read(ctx context.Context, index open.Index, use func(context.Context, *open.Snapshot) error) error {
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
	return index.Read(ctx, func(snapshot *open.Snapshot) error { return use(ctx, snapshot) })
}

type site struct {
	Options
	started time.Time
	// templates has a set for each register that has been visited, since their links differ.
	templates sync.Map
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

// page is a template, and what fills it.
type page[T any] struct {
	name            string
	load            func(context.Context, *visit) (T, error)
	queue           queue // nil for the usual one
	withoutRegister bool
}

// redirect is the error of a page that is another's.
type redirect string

func (r redirect) Error() string { return "see " + string(r) }

// frame is what the layout gets: the parts around a page, and the page.
type frame[T any] struct {
	Name      string
	Freshness freshness
	// Outage is why the index cannot answer, if it cannot.
	Outage string
	// Over is set if the page's incident is no longer open.
	Over *overError
	// ETag names this version of the page, and Refresh is where to ask for the next if not at its own URL.
	ETag, Refresh string
	Page          T
}

func (s *site) templatesFor(to links) map[string]*template.Template {
	set, parsed := s.templates.Load(to)
	if !parsed {
		set, _ = s.templates.LoadOrStore(to, parseTemplates(to))
	}
	pages, _ := set.(map[string]*template.Template)
	return pages
}

var errUnchanged = errors.New("the page has not changed")

func serve[T any](s *site, p page[T]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := newVisit(s, r)
		f := frame[T]{Name: p.name}
		index, err := s.Index.WithSource(v.parameter("source"))
		if err != nil {
			err = fault.BadInput.Errorf("%w", err)
		} else {
			err = cmp.Or(p.queue, s.pages).read(r.Context(), index, func(ctx context.Context, snapshot *open.Snapshot) error {
				v.snapshot = snapshot
				return build(ctx, s, p, v, index, &f)
			})
		}
		target, redirected := errors.AsType[redirect](err)
		switch {
		case redirected:
			http.Redirect(w, r, string(target), http.StatusSeeOther)
		case errors.Is(err, errUnchanged):
			w.Header().Set("ETag", f.ETag)
			w.WriteHeader(http.StatusNotModified)
		case err != nil:
			status := statusOf(r, err)
			trouble := frame[problem]{Name: "problem", Freshness: f.Freshness, Page: v.links.problemWith(err, status)}
			trouble.Page.Notes = v.notices(v.notesOnFailure)
			if _, isUnknown := errors.AsType[*reads.Unknown](err); isUnknown && v.view != nil && v.view.MayBeLeftOut(err) {
				trouble.Page.Cause += " It may be in a register that is " + v.view.LeftOut[0].Standing() + "."
			}
			trouble.Over, _ = errors.AsType[*overError](err)
			if status == http.StatusServiceUnavailable {
				trouble.Outage = trouble.Page.Title + ". " + trouble.Page.Cause
			}
			render(w, status, s.templatesFor(v.links)["problem"], trouble)
		default:
			w.Header().Set("ETag", f.ETag)
			render(w, v.status, s.templatesFor(v.links)[p.name], f)
		}
	}
}

// build fills a frame, unless the browser has that version already.
func build[T any](ctx context.Context, s *site, p page[T], v *visit, index open.Index, f *frame[T]) (err error) {
	// These are for the page that says why this one cannot be shown.
	f.Freshness.LeftOut, f.Freshness.Choices = v.snapshot.LeftOut(), v.registerChoices()
	v.view, err = v.snapshot.OpenView(ctx, v.settings)
	if v.parameter("source") != "" && errors.Is(err, open.ErrAbsent) {
		return fault.NotFound.Errorf("the index holds no %s; start from the overview, which lists its registers", index.Source)
	}
	if err != nil && !p.withoutRegister {
		return err
	}
	// Only a register that is there gets links of its own, so no visitor can make the templates grow.
	if v.parameter("source") != "" && err == nil {
		v.links.source = v.view.Origin.Source
	}
	if err != nil {
		v.view = nil
	} else if p.name == "lane" {
		v.lane, _ = v.view.OneLane(ctx, v.name()) // The page reports a failure.
	}
	f.Freshness = v.freshness(ctx, index)
	if s.Troubles != nil {
		f.Freshness.Troubles = s.Troubles()
	}
	v.inDoubt = f.Freshness.InDoubt()
	version := s.versionOf(v, f.Freshness)
	if known := v.request.Header.Get("If-None-Match"); known != "" && isCurrent(known, version) {
		f.ETag = known
		return errUnchanged
	}
	f.Page, err = p.load(ctx, v)
	f.ETag, f.Refresh = entityTag(version), v.refresh
	return err
}
