package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/store"
)

// visit is one request for a page, and one snapshot of the index.
type visit struct {
	request  *http.Request
	links    links
	snapshot *open.Snapshot
	// view is nil if no register can answer, which only a page that does without one can meet.
	view     *open.Indexed
	settings reads.Settings
	// zone is where the days of a picture begin: that of the URL, or else the reader's.
	zone *time.Location
	// inDoubt means that an empty list proves nothing, since the index lacks something or a file cannot be read.
	inDoubt bool

	// A page may set these: its status if that is not 200, and where to ask for its next version if that is not its own URL.
	status  int
	refresh string
	// notesOnFailure are for the page that stands in for it.
	notesOnFailure []reads.Note
}

func (v *visit) parameter(name string) string {
	return strings.TrimSpace(v.request.URL.Query().Get(name))
}

// name is what the path names. One that a browser would take for a path of dots comes as a parameter.
func (v *visit) name() string { return cmp.Or(v.request.PathValue("name"), v.parameter("name")) }

func ask[T any](ctx context.Context, v *visit, question reads.Question[T]) (reads.Answer[T], error) {
	answer, err := reads.Put(ctx, v.view.View, question)
	if err != nil {
		v.notesOnFailure = answer.Notes
	}
	v.inDoubt = v.inDoubt || slices.ContainsFunc(answer.Notes, func(note reads.Note) bool { return note.Kind == reads.FileIsIllegible })
	return answer, err
}

// incidentsElsewhere tells a page of one register of those that the team's would add.
func (v *visit) incidentsElsewhere(ctx context.Context) ([]reads.Note, error) {
	if v.view.Widen == nil {
		return nil, nil
	}
	answer, err := ask(ctx, v, reads.Incidents{}.Ask)
	return lists.Where(answer.Notes, reads.Note.IsOfOthers), err
}

// lacksARegister reports whether one that was asked for is left out.
func (v *visit) lacksARegister() bool { return v.view != nil && len(v.view.LeftOut) > 0 }

// eachRegister makes a load that only pages need, of every register in the view, in shared round trips.
func eachRegister[T any](ctx context.Context, v *visit, load func(store.Records) (T, error)) ([]T, error) {
	return team.Each(ctx, v.snapshot.Together, v.view.Registers, func(r *ident.Register) (T, error) { return load(v.snapshot.Records(r.Source)) })
}

// The script sends these with each request for the page's next version.
const (
	zoneHeader     = "Lanes-Zone"
	unfoldedHeader = "Lanes-Unfolded"
)

// zoneNamed is nil for a name that is no zone's.
func zoneNamed(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil
	}
	return zone
}

func newVisit(s *site, r *http.Request) *visit {
	v := &visit{request: r, links: links{base: s.BasePath}, settings: s.Settings, status: http.StatusOK}
	// A typed time depends on the URL alone, so that a link means one period to every reader.
	v.settings.Zone = zoneNamed(v.parameter("tz"))
	v.zone = cmp.Or(v.settings.Zone, zoneNamed(r.Header.Get(zoneHeader)), time.UTC)
	return v
}
