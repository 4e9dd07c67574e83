package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a reader's zone must be known on a host that has no zone files

	"lanes-index/internal/reads"
	"lanes-index/internal/register"
)

// visit is one request for a page, and one snapshot of the index.
type visit struct {
	request  *http.Request
	links    links
	snapshot *reads.Snapshot
	// scope is empty if no register can answer, which only a page that does without one can meet.
	scope    reads.Scope
	settings reads.Settings

	// A page may set these: its status if that is not 200, and where to ask for its next version if that is not its own URL.
	status  int
	refresh string
}

func (v *visit) parameter(name string) string {
	return strings.TrimSpace(v.request.URL.Query().Get(name))
}

// name is what the path names. One that a browser would take for a path of dots comes as a parameter.
func (v *visit) name() string { return cmp.Or(v.request.PathValue("name"), v.parameter("name")) }

func ask[T any](ctx context.Context, v *visit, question reads.Question[T]) (reads.Answer[T], error) {
	return reads.AskScope(ctx, v.scope, question)
}

// zoneOf is the zone that the script sends with a form, or UTC. The page says how it read each time.
func zoneOf(r *http.Request) *time.Location {
	name := r.URL.Query().Get("tz")
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return time.UTC
	}
	return zone
}

// roll is every lane, by the name that the page shows.
type roll struct {
	lanes  map[string]reads.KnownLane
	byName map[string][]reads.KnownLane // by each of its folded names, with its register's and without
}

func (v *visit) roll(ctx context.Context) (roll, error) {
	r := roll{map[string]reads.KnownLane{}, map[string][]reads.KnownLane{}}
	if v.scope == (reads.Scope{}) {
		return r, nil
	}
	answer, err := ask(ctx, v, reads.KnownLanes)
	for _, lane := range answer.Items {
		r.lanes[lane.Lane] = lane
		for _, name := range append([]string{strings.TrimPrefix(lane.Lane, lane.Label)}, lane.OldNames...) {
			for _, spelling := range slices.Compact([]string{name, lane.Label + name}) {
				r.byName[register.Fold(spelling)] = append(r.byName[register.Fold(spelling)], lane)
			}
		}
	}
	return r, err
}

// find is empty unless one lane has the name. Of several registers' it takes the one on the workstation.
func (r roll) find(name, workstation string) reads.KnownLane {
	fitting := r.byName[register.Fold(name)]
	if len(fitting) > 1 {
		fitting = slices.DeleteFunc(slices.Clone(fitting), func(lane reads.KnownLane) bool { return !sameWorkstation(lane.Workstation, workstation) })
	}
	if len(fitting) != 1 {
		return reads.KnownLane{}
	}
	return fitting[0]
}

// link is for a name from an inventory or from prose, which may be no lane's.
func (r roll) link(to links, name, workstation string) link {
	if lane := r.find(name, workstation); lane.Lane != "" {
		return link{name, to.Lane(lane.Lane)}
	}
	return link{Text: name}
}
