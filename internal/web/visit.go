package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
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
	// lane is the one whose page this is, if it is a lane's.
	lane ident.Lane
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
	return askOf(ctx, v, v.view.View, question)
}

// askOf is ask for a view that has been narrowed.
func askOf[T any](ctx context.Context, v *visit, view *reads.View, question reads.Question[T]) (reads.Answer[T], error) {
	answer, err := reads.AskWithNotes(ctx, view, question)
	if err != nil {
		v.notesOnFailure = answer.Notes
	}
	v.inDoubt = v.inDoubt || slices.ContainsFunc(answer.Notes, func(note reads.Note) bool { return note.Kind == reads.FileIsIllegible })
	return answer, err
}

// ownLines is the view for a list of lines, which keeps to one register: the one in the parameter "in", or that of a lane
// with a label, or else the member. The register is nil if the list keeps to none.
func (v *visit) ownLines(lane string) (*reads.View, *ident.Register, error) {
	only, err := v.registerIn()
	for _, r := range v.view.Registers {
		if v.view.Member != nil && r.Unlabel(lane) != lane {
			only = cmp.Or(only, r)
		}
	}
	if only = cmp.Or(only, v.view.Member); only == nil || len(v.view.Registers) == 1 {
		return v.view.View, nil, err
	}
	return v.snapshot.Only(v.view.View, only), only, err
}

// registerIn is the one that the parameter "in" names, or is nil if there is no such parameter.
func (v *visit) registerIn() (*ident.Register, error) {
	source := v.parameter("in")
	if at := slices.IndexFunc(v.view.Registers, func(r *ident.Register) bool { return r.Source == source }); at >= 0 {
		return v.view.Registers[at], nil
	} else if source != "" {
		return nil, fault.NotFound.Errorf("%s is not among the registers that can be shown here; start from the overview", source)
	}
	return nil, nil
}

// eachRegister makes a load that only pages need, of every register in a view, in shared round trips.
func eachRegister[T any](ctx context.Context, v *visit, view *reads.View, load func(store.Records) (T, error)) ([]T, error) {
	return team.Each(ctx, v.snapshot.Together, view.Registers, func(r *ident.Register) (T, error) { return load(v.snapshot.Records(r.Source)) })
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
