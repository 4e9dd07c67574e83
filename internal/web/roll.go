package web

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// knownLane is a lane, by all its names.
type knownLane struct {
	ident.Lane
	owner, workstation string
	oldNames           []string
}

// roll is every lane that has a row or a log.
type roll struct {
	lanes  map[ident.Lane]knownLane
	byName map[string][]knownLane // by each of its folded names
}

// roll needs the index, since the sources cannot give the owners without a helper call for each lane.
func (v *visit) roll(ctx context.Context) (roll, error) {
	r := roll{map[ident.Lane]knownLane{}, map[string][]knownLane{}}
	if v.view == nil {
		return r, nil
	}
	owners, ownersErr := eachRegister(ctx, v, func(records store.Records) (map[string]string, error) { return records.Owners(ctx) })
	directories, directoriesErr := v.view.Directories(ctx)
	states, statesErr := v.view.States(ctx)
	if err := cmp.Or(ownersErr, directoriesErr, statesErr); err != nil {
		return r, err
	}
	for n, own := range v.view.Registers {
		oldNames := directories.Of(own).OldNames()
		for _, lane := range lists.Map(directories.Of(own).All(), own.Lane) {
			known := knownLane{lane, owners[n][lane.Name], record.Value(states.Of(lane).Workstation), oldNames[lane.Name]}
			r.lanes[lane] = known
			for _, name := range append([]string{register.Fold(lane.Name)}, known.oldNames...) {
				r.byName[name] = append(r.byName[name], known)
			}
		}
	}
	return r, nil
}

// names lists them for a person, sorted.
func (r roll) names() []string {
	return slices.Sorted(slices.Values(ident.Names(slices.Collect(maps.Keys(r.lanes)))))
}

// find is no lane unless just one has the name, or just one of those passes.
func (r roll) find(name string, pass func(knownLane) bool) knownLane {
	fitting := r.byName[register.Fold(name)]
	if len(fitting) > 1 {
		fitting = lists.Where(fitting, pass)
	}
	if len(fitting) != 1 {
		return knownLane{}
	}
	return fitting[0]
}

// link is for a name from an inventory or from prose, which may be no lane's.
func (l knownLane) link(to links, text string) link {
	if l.Name == "" {
		return link{Text: text}
	}
	return link{text, to.Lane(l.String())}
}
