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

// knownLane is a lane with its owner and its former names.
type knownLane struct {
	ident.Lane
	owner    string
	oldNames []string
}

// laneLookup finds a lane's owner and former names. It has every lane with a log, or with a row in the lanes table.
type laneLookup struct {
	lanes map[ident.Lane]knownLane
	// byName lists each lane under its present name and its former names, in lower case.
	byName map[string][]knownLane
}

// loadLaneLookup returns a lookup of the lanes in the view's registers, which is empty if there is no view. It takes
// each lane's owner from the index, since the only other way is to call the toolkit once for each lane.
func (v *visit) loadLaneLookup(ctx context.Context) (laneLookup, error) {
	r := laneLookup{map[ident.Lane]knownLane{}, map[string][]knownLane{}}
	if v.view == nil {
		return r, nil
	}
	owners, ownersErr := loadFromEachRegister(ctx, v, v.view.View, func(records store.Records) (map[string]string, error) { return records.Owners(ctx) })
	directories, directoriesErr := v.view.Directories(ctx)
	if err := cmp.Or(ownersErr, directoriesErr); err != nil {
		return r, err
	}
	for n, reg := range v.view.Registers {
		oldNames := directories.Of(reg).OldNames()
		for _, lane := range lists.Map(directories.Of(reg).All(), reg.Lane) {
			known := knownLane{lane, owners[n][lane.Name], oldNames[lane.Name]}
			r.lanes[lane] = known
			for _, name := range append([]string{register.Fold(lane.Name)}, known.oldNames...) {
				r.byName[name] = append(r.byName[name], known)
			}
		}
	}
	return r, nil
}

// names returns the sorted display names of one register's lanes, or of all lanes if only is nil.
func (r laneLookup) names(only *ident.Register) []string {
	lanes := lists.Where(slices.Collect(maps.Keys(r.lanes)), func(lane ident.Lane) bool { return only == nil || lane.Register == only })
	return slices.Sorted(slices.Values(ident.Names(lanes)))
}

// find returns the lane that has or had a name in a register. It returns the zero value unless exactly one lane
// matches.
func (r laneLookup) find(in *ident.Register, name string) knownLane {
	fitting := lists.Where(r.byName[register.Fold(name)], func(lane knownLane) bool { return lane.Register == in })
	if len(fitting) != 1 {
		return knownLane{}
	}
	return fitting[0]
}

// link returns text as a link to the lane's page. For the zero lane it returns plain text, since a name from an
// inventory or from prose may belong to no lane.
func (l knownLane) link(to links, text string) link {
	if l.Name == "" {
		return link{Text: text}
	}
	return link{text, to.Lane(l.String())}
}
