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
	// queueDeadline is how long a request may wait for its turn to use the index.
	queueDeadline = 30 * time.Second
	// readDeadline is how long a request may then spend reading the index.
	readDeadline = 10 * time.Second
)

// requestQueue lets only a few requests use the index at a time, so that many open tabs cannot use up the database's
// connections.
type requestQueue chan struct{}

func newRequestQueue(width int) requestQueue { return make(requestQueue, width) }

// withSnapshot waits for a turn in the queue, connects to the index, and calls use with a snapshot of it.
func (q requestQueue) withSnapshot(ctx context.Context, index open.Index, use func(context.Context, *open.Snapshot) error) error {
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

// site is the state that all requests to the dashboard share.
type site struct {
	Options
	started time.Time
	// templates caches a set of parsed templates for each view that has been visited, since each view has different
	// links.
	templates sync.Map
	// Each kind of request has its own queue, so that a health probe never waits for a page, nor a page for a search.
	pageQueue, searchQueue, healthQueue, metricsQueue requestQueue
}

// httpStatusOf returns the HTTP status for an error. It also logs an error that is the server's fault, unless the
// client has gone.
func httpStatusOf(r *http.Request, err error) int {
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

// pageSpec describes one page: the name of its template, and the function that loads its data.
type pageSpec[T any] struct {
	name string
	load func(context.Context, *visit) (T, error)
	// queue is where the page's requests wait. If it is nil, they wait in the site's pageQueue.
	queue requestQueue
	// worksWithoutRegister means that the page can be shown even if no register can answer.
	worksWithoutRegister bool
}

// redirectError is returned by a page's load function to send the browser to another URL.
type redirectError string

func (r redirectError) Error() string { return "see " + string(r) }

// pageFrame is the data of the layout template: the status bar, and the page itself.
type pageFrame[T any] struct {
	Name      string
	Freshness freshness
	// Outage says why the index cannot answer. It is empty while the index can.
	Outage string
	// Over is set if the page's incident is no longer open.
	Over *incidentOverError
	// ETag names this version of the page. Refresh is the URL to ask for the next version, or empty for the page's own
	// URL.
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

// errUnchanged means that the browser already has the current version of the page.
var errUnchanged = errors.New("the page has not changed")

// pageHandler returns the handler of a page. It responds with the page, a redirect, a status 304 or the error page.
func pageHandler[T any](s *site, p pageSpec[T]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := newVisit(s, r)
		f := pageFrame[T]{Name: p.name}
		index, err := s.Index.WithSource(v.parameter("source"))
		if err != nil {
			err = fault.BadInput.Errorf("%w", err)
		} else {
			err = cmp.Or(p.queue, s.pageQueue).withSnapshot(r.Context(), index, func(ctx context.Context, snapshot *open.Snapshot) error {
				v.snapshot = snapshot
				return buildPage(ctx, s, p, v, index, &f)
			})
		}
		target, redirected := errors.AsType[redirectError](err)
		switch {
		case redirected:
			http.Redirect(w, r, string(target), http.StatusSeeOther)
		case errors.Is(err, errUnchanged):
			w.Header().Set("ETag", f.ETag)
			w.WriteHeader(http.StatusNotModified)
		case err != nil:
			status := httpStatusOf(r, err)
			errorFrame := pageFrame[problemPage]{Name: "problem", Freshness: f.Freshness, Page: v.links.problemPageFor(err, status)}
			errorFrame.Page.Notes = v.notices(v.notesOnFailure)
			if _, isUnknown := errors.AsType[*reads.UnknownNameError](err); isUnknown && v.view != nil && v.view.MayBeLeftOut(err) {
				errorFrame.Page.Cause += " It may be in a register that is " + v.view.LeftOut[0].Standing() + "."
			}
			errorFrame.Over, _ = errors.AsType[*incidentOverError](err)
			if status == http.StatusServiceUnavailable {
				errorFrame.Outage = errorFrame.Page.Title + ". " + errorFrame.Page.Cause
			}
			render(w, status, s.templatesFor(v.links)["problem"], errorFrame)
		default:
			w.Header().Set("ETag", f.ETag)
			render(w, v.status, s.templatesFor(v.links)[p.name], f)
		}
	}
}

// buildPage opens the view, and fills in f with the status bar and the page's data. It returns errUnchanged, without
// loading that data, if the browser already has the current version.
func buildPage[T any](ctx context.Context, s *site, p pageSpec[T], v *visit, index open.Index, f *pageFrame[T]) (err error) {
	// These fields are set first, so that the error page has them if the view cannot be opened.
	f.Freshness.LeftOut, f.Freshness.Choices = v.snapshot.LeftOut(), v.registerChoices()
	v.view, err = v.snapshot.OpenView(ctx, v.settings)
	if v.parameter("source") != "" && errors.Is(err, open.ErrRegisterAbsent) {
		return fault.NotFound.Errorf("the index holds no %s; start from the overview, which lists its registers", index.Source)
	}
	if err != nil && !p.worksWithoutRegister {
		return err
	}
	// Templates are cached for each value of links.source. It is set only for a register that exists, so that a visitor
	// cannot grow the cache with made-up names.
	if v.parameter("source") != "" && err == nil {
		v.links.source = v.view.Origin.Source
	}
	if err != nil {
		v.view = nil
	} else if p.name == "lane" {
		v.lane, _ = v.view.OneLane(ctx, v.subjectName()) // loadLane reports an unknown lane.
	}
	f.Freshness = v.loadFreshness(ctx, index)
	if s.Troubles != nil {
		f.Freshness.Troubles = s.Troubles()
	}
	v.inDoubt = f.Freshness.InDoubt()
	version := s.pageVersion(v, f.Freshness)
	if browserTag := v.request.Header.Get("If-None-Match"); browserTag != "" && isETagCurrent(browserTag, version) {
		f.ETag = browserTag
		return errUnchanged
	}
	f.Page, err = p.load(ctx, v)
	f.ETag, f.Refresh = newETag(version), v.refreshURL
	return err
}
