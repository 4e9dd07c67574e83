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

// visit holds the state of one request for a page, including the snapshot of the index that the page is built from.
type visit struct {
	request  *http.Request
	links    links
	snapshot *open.Snapshot
	// view is nil if no register can answer. Only a page with worksWithoutRegister is loaded in that case.
	view     *open.Indexed
	settings reads.Settings
	// lane is the lane that the page is about. It is set only on a lane's page.
	lane ident.Lane
	// zone is the time zone in which the days of a chart begin. It comes from the URL, or else from the browser, or is
	// UTC.
	zone *time.Location
	// inDoubt means that an empty list proves nothing, since the index lacks something or a file cannot be read.
	inDoubt bool

	// status is the response's HTTP status, which is 200 unless the page's load function changes it.
	status int
	// refreshURL is where the page asks for its next version. It is empty for the page's own URL.
	refreshURL string
	// notesOnFailure holds the notes of a question that failed, for the error page to show.
	notesOnFailure []reads.Note
}

func (v *visit) parameter(name string) string {
	return strings.TrimSpace(v.request.URL.Query().Get(name))
}

// subjectName returns the lane, repository, object or incident that the URL names. The name is normally in the path. A
// name such as "..", which a browser would resolve away, is in the parameter "name" instead.
func (v *visit) subjectName() string { return cmp.Or(v.request.PathValue("name"), v.parameter("name")) }

// ask puts a question to the visit's view.
func ask[T any](ctx context.Context, v *visit, question reads.Question[T]) (reads.Answer[T], error) {
	return askView(ctx, v, v.view.View, question)
}

// askView puts a question to a given view, such as one limited to a single register. It sets v.inDoubt if the answer
// notes an illegible file. If the question fails, it keeps the answer's notes for the error page.
func askView[T any](ctx context.Context, v *visit, view *reads.View, question reads.Question[T]) (reads.Answer[T], error) {
	answer, err := reads.AskWithNotes(ctx, view, question)
	if err != nil {
		v.notesOnFailure = answer.Notes
	}
	v.inDoubt = v.inDoubt || slices.ContainsFunc(answer.Notes, func(note reads.Note) bool { return note.Kind == reads.FileIsIllegible })
	return answer, err
}

// viewLimitedToRegister returns the view from which the timeline, the search and the activity chart take their lines,
// and the one register to which that view is limited, or nil. The parameter "in" chooses that register. Without it, a
// member's view is limited to the register that lane names, as dana/kiln-1 names dana, or else to the member's own.
func (v *visit) viewLimitedToRegister(lane string) (*reads.View, *ident.Register, error) {
	only, err := v.requestedRegister()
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

// requestedRegister returns the register that the parameter "in" names, or nil if there is no such parameter.
func (v *visit) requestedRegister() (*ident.Register, error) {
	source := v.parameter("in")
	if at := slices.IndexFunc(v.view.Registers, func(r *ident.Register) bool { return r.Source == source }); at >= 0 {
		return v.view.Registers[at], nil
	} else if source != "" {
		return nil, fault.NotFound.Errorf("%s is not among the registers that can be shown here; start from the overview", source)
	}
	return nil, nil
}

// loadFromEachRegister calls load for every register in a view, and batches the queries into shared round trips. It is
// for queries that only pages need.
func loadFromEachRegister[T any](ctx context.Context, v *visit, view *reads.View, load func(store.Records) (T, error)) ([]T, error) {
	return team.Each(ctx, v.snapshot.Together, view.Registers, func(r *ident.Register) (T, error) { return load(v.snapshot.Records(r.Source)) })
}

// The page's script sends these headers with each refresh. They carry the reader's time zone, and the ids of the
// incidents that the reader has unfolded.
const (
	timeZoneHeader          = "Lanes-Zone"
	unfoldedIncidentsHeader = "Lanes-Unfolded"
)

// zoneNamed returns the time zone with a name, or nil if the name is empty, unknown or "Local".
func zoneNamed(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil
	}
	return zone
}

func newVisit(s *site, r *http.Request) *visit {
	v := &visit{request: r, links: links{base: s.BasePath}, settings: s.Settings, status: http.StatusOK}
	// The zone for typed times comes from the URL alone, so that a link means the same period to every reader.
	v.settings.Zone = zoneNamed(v.parameter("tz"))
	v.zone = cmp.Or(v.settings.Zone, zoneNamed(r.Header.Get(timeZoneHeader)), time.UTC)
	return v
}
