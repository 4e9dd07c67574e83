package web

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// knownLane is a lane, by all its names.
type knownLane struct {
	ident.Lane
	owner    string
	oldNames []string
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
	owners, ownersErr := eachRegister(ctx, v, v.view.View, func(records store.Records) (map[string]string, error) { return records.Owners(ctx) })
	directories, directoriesErr := v.view.Directories(ctx)
	if err := cmp.Or(ownersErr, directoriesErr); err != nil {
		return r, err
	}
	for n, own := range v.view.Registers {
		oldNames := directories.Of(own).OldNames()
		for _, lane := range lists.Map(directories.Of(own).All(), own.Lane) {
			known := knownLane{lane, owners[n][lane.Name], oldNames[lane.Name]}
			r.lanes[lane] = known
			for _, name := range append([]string{register.Fold(lane.Name)}, known.oldNames...) {
				r.byName[name] = append(r.byName[name], known)
			}
		}
	}
	return r, nil
}

// names lists the lanes of a register, or of all if that is nil, for a person.
func (r roll) names(only *ident.Register) []string {
	lanes := lists.Where(slices.Collect(maps.Keys(r.lanes)), func(lane ident.Lane) bool { return only == nil || lane.Register == only })
	return slices.Sorted(slices.Values(ident.Names(lanes)))
}

// find is no lane unless a register has just one of that name.
func (r roll) find(in *ident.Register, name string) knownLane {
	fitting := lists.Where(r.byName[register.Fold(name)], func(lane knownLane) bool { return lane.Register == in })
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
