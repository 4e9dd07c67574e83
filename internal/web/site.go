package web

import (
	"context"
	"errors"
	"html/template"
	"net/http"
	"strings"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/query"
	"lanes-index/internal/record"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

type site struct {
	Options
	turns     chan struct{}
	templates map[string]*template.Template // by file name
	latest    overviewCache
}

// read connects for one request. Holding nothing in between is what lets the server recover by itself.
func (s *site) read(ctx context.Context, use func(context.Context, *store.Snapshot) error) error {
	ctx, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return fault.Unreachable.Errorf("earlier requests are still waiting for the index; see `lanes-index status`")
	}
	cfg, err := s.Config.Load()
	if err != nil {
		return err
	}
	return store.Read(ctx, cfg, func(snapshot *store.Snapshot) error { return use(ctx, snapshot) })
}

// registerIn returns the records of the register that the dashboard shows.
func (s *site) registerIn(snapshot *store.Snapshot) (*store.Indexed, error) {
	if s.Source != "" {
		return snapshot.CurrentRecords(s.Source)
	}
	for _, source := range snapshot.Sources {
		if strings.HasPrefix(source.Source, record.RegisterSource) {
			return snapshot.CurrentRecords(source.Source)
		}
	}
	return nil, fault.Wiped.Errorf("the index holds no register; run `lanes-index sync` in a checkout of one")
}

// freshness is what every page says about the image that it shows.
type freshness struct {
	store.Provenance
	// Synced is later than IndexedUTC if this workstation has since found nothing new.
	Synced, LastError string
	HasCheckout       bool
	Lag               *int // nil if the checkout cannot tell
}

func (s *site) freshnessOf(ctx context.Context, source store.Provenance) freshness {
	attempts := statedir.Dir(config.StateDir()).Journal()[source.Source]
	f := freshness{Provenance: source, Synced: max(source.IndexedUTC, attempts.LastSuccess), LastError: attempts.LastError}
	if f.HasCheckout = s.Checkout != nil && s.Checkout.Source == source.Source; f.HasCheckout {
		f.Lag = s.Checkout.Repo().Lag(ctx, s.Checkout.Branch, source.Commit)
	}
	return f
}

// Behind is the lag, or 0 if that is unknown.
func (f freshness) Behind() int { return record.Value(f.Lag) }

// visit is one request for a page, and one image of the index.
type visit struct {
	request  *http.Request
	snapshot *store.Snapshot
	records  *store.Indexed
	register query.Register
}

func (v *visit) parameter(name string) string {
	return strings.TrimSpace(v.request.URL.Query().Get(name))
}

// frame is what the layout gets: the parts around a page, and the page.
type frame[T any] struct {
	Name, Search string
	Freshness    *freshness
	Page         T
}

// problem is the page that stands in for one that cannot be shown.
type problem struct {
	Title, Cause, Nearest string
	Unavailable           bool
}

var errNoSuchPage = errors.New("there is no such page")

func problemWith(err error) (problem, int) {
	if unknown, ok := errors.AsType[*query.UnknownLaneError](err); ok {
		return problem{Title: "No such lane", Cause: "No lane is called " + unknown.Name + ".", Nearest: unknown.Nearest}, http.StatusNotFound
	}
	if errors.Is(err, errNoSuchPage) {
		return problem{Title: "No such page", Cause: "Start from the overview, or search."}, http.StatusNotFound
	}
	title := "The index cannot answer: " + string(fault.KindOf(err))
	return problem{Title: title, Cause: err.Error(), Unavailable: true}, http.StatusServiceUnavailable
}

// page serves the template called name with what load finds.
func page[T any](s *site, name string, load func(context.Context, *visit) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f := frame[T]{Name: name}
		if name == "search" {
			f.Search = r.URL.Query().Get("q")
		}
		err := s.read(r.Context(), func(ctx context.Context, snapshot *store.Snapshot) error {
			records, err := s.registerIn(snapshot)
			if err != nil && name != "worktrees" { // the inventories need no register
				return err
			}
			v := &visit{r, snapshot, records, query.Register{Records: records, Settings: s.Settings}}
			if v.register.Now = time.Now(); s.Checkout != nil {
				v.register.Repos = workspace.Aliases(s.Checkout.AliasFiles(s.Checkout.Helper))
			}
			if records != nil {
				f.Freshness = new(s.freshnessOf(ctx, records.Source))
			}
			f.Page, err = load(ctx, v)
			return err
		})
		if err != nil {
			instead, status := problemWith(err)
			render(w, status, s.templates["problem"], frame[problem]{"problem", f.Search, f.Freshness, instead})
			return
		}
		render(w, http.StatusOK, s.templates[name], f)
	}
}
