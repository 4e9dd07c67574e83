package reads

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// viewCache holds what a view has already loaded, so that the several questions behind one web page or one answer of
// `show` load it only once.
type viewCache struct {
	directories cached[ident.Directories]
	states      cached[finding.States]
	endedLanes  cached[map[ident.Lane]bool]
	openOnMains cached[*finding.OpenOnMains]
	flaws       cached[finding.Flaws]
	problems    cached[[]record.RegisterProblem]
	lostLines   cached[[]record.LostLine]
	allHolds    cached[[]*finding.Hold]
	// laneHolds caches the holds on the objects that the lanes in laneHoldsFor have open.
	laneHolds    cached[[]*finding.Hold]
	laneHoldsFor ident.ChosenLanes
	// landedPulls caches the pull requests that landed in landedWindow.
	landedPulls  cached[[]*finding.Pull]
	landedWindow rules.Window
	// freezes caches the freezes that may overlap freezesWindow, on freezesRepo or, if that is empty, on any
	// repository.
	freezes       cached[*finding.FreezeAccount]
	freezesRepo   string
	freezesWindow rules.Window
	// collisions caches the collisions that began or ended in collisionsWindow, and perhaps some others.
	collisions       cached[pastCollisions]
	collisionsWindow rules.Window
	fullRepoNames    cached[finding.FullNames]
	// outcomeChecked holds the open landings for which the view has already checked whether the pull request has landed
	// or is closed.
	outcomeChecked map[*finding.Landing]bool
}

// cached keeps a value once it has been loaded. A failed load is not kept, so the next call tries again.
type cached[T any] struct {
	value    T
	isLoaded bool
}

// get returns the cached value, and calls load first if there is none yet.
func (c *cached[T]) get(load func() (T, error)) (T, error) {
	if c.isLoaded {
		return c.value, nil
	}
	value, err := load()
	c.value, c.isLoaded = value, err == nil
	return value, err
}

// Directories returns each register's directory, which finds a lane by any of its names.
func (v *View) Directories(ctx context.Context) (ident.Directories, error) {
	return v.cache.directories.get(func() (ident.Directories, error) { return v.Rows.Directories(ctx) })
}

// States returns the current state of every lane.
func (v *View) States(ctx context.Context) (finding.States, error) {
	return v.cache.states.get(func() (finding.States, error) {
		rows, err := v.Rows.LaneStates(ctx)
		return finding.NewStates(v.Registers, rows), err
	})
}

// endedLanes returns the set of lanes that are ended, retired or archived.
func (v *View) endedLanes(ctx context.Context) (map[ident.Lane]bool, error) {
	return v.cache.endedLanes.get(func() (map[ident.Lane]bool, error) {
		rows, err := v.Rows.EndedLanes(ctx)
		return lists.Set(lists.Map(rows, func(row loader.LaneName) ident.Lane { return v.Registers.Of(row.Source).Lane(row.Lane) })), err
	})
}

// OpenOnMains returns what is unsettled on every repository's main branch: the open landings, the LANDED lines that
// paired with no LANDING, and the open and queued freezes.
func (v *View) OpenOnMains(ctx context.Context) (*finding.OpenOnMains, error) {
	return v.cache.openOnMains.get(func() (*finding.OpenOnMains, error) {
		rows, err := v.Rows.OpenOnMains(ctx)
		return finding.NewOpenOnMains(v.Registers, rows, v.Clock()), err
	})
}

// holdsFromPositions turns positions, each of which is a lane's last line on an object, into holds. It compares them
// across all the registers, to find conflicts. err is the error from loading the positions, and is returned if it is
// not nil.
func (v *View) holdsFromPositions(ctx context.Context, positions []rules.Position, err error) ([]*finding.Hold, error) {
	if err != nil || len(positions) == 0 {
		return nil, err
	}
	lanes := finding.LaneLookup{Registers: v.Registers}
	lanes.Directories, err = v.Directories(ctx)
	if err == nil {
		lanes.Ended, err = v.endedLanes(ctx)
	}
	return finding.NewHolds(positions, lanes, v.Clock()), err
}

// openHolds returns every lane's holds on the objects that the given lanes have open, sorted by object. That includes
// the holds that a takeover displaced. Nil lanes means every lane. The result may cover other objects too.
func (v *View) openHolds(ctx context.Context, lanes ident.ChosenLanes) ([]*finding.Hold, error) {
	load := func() ([]*finding.Hold, error) {
		positions, err := v.Rows.Held(ctx, lanes)
		holds, err := v.holdsFromPositions(ctx, positions, err)
		slices.SortStableFunc(holds, func(a, b *finding.Hold) int { return cmp.Compare(a.Object, b.Object) })
		return holds, err
	}
	if lanes == nil || v.cache.allHolds.isLoaded {
		return v.cache.allHolds.get(load)
	}
	if !slices.Equal(v.cache.laneHoldsFor, lanes) {
		v.cache.laneHoldsFor, v.cache.laneHolds = lanes, cached[[]*finding.Hold]{}
	}
	return v.cache.laneHolds.get(load)
}

// openHoldsOn returns the holds on the objects that have the given keys or are in the given repositories, including the
// holds that a takeover displaced. The result may cover other objects too.
func (v *View) openHoldsOn(ctx context.Context, keys, repos []string) ([]*finding.Hold, error) {
	if allHolds := v.cache.allHolds; allHolds.isLoaded {
		return allHolds.value, nil
	}
	positions, err := v.Rows.HeldAmong(ctx, keys, repos)
	return v.holdsFromPositions(ctx, positions, err)
}

// problems returns every problem with a line or a file, other than the unreadable log lines. The slice is cached, so
// the caller must not change it.
func (v *View) problems(ctx context.Context) ([]record.RegisterProblem, error) {
	return v.cache.problems.get(func() ([]record.RegisterProblem, error) {
		rows, err := v.Rows.Problems(ctx)
		if v.AliasFiles != nil {
			// The loaded problems are those of repos.tsv as it was committed, but the toolkit reads the alias files
			// that are on disk. Report the problems of the files on disk instead.
			rows = lists.Where(rows, func(row record.RegisterProblem) bool { return row.File != register.ReposPath })
			for _, file := range v.AliasFiles {
				rows = append(rows, record.WithSource(v.Registers[0].Source, rules.RepoAliasProblems(file.Path, file.Text))...)
			}
		}
		slices.SortFunc(rows, func(a, b record.RegisterProblem) int { return cmp.Compare(a.RecordID, b.RecordID) })
		return rows, err
	})
}

// lostLines returns the lines that do not count although they name an object or a repository. It leaves out a lost line
// if a later line has made up for it.
func (v *View) lostLines(ctx context.Context) ([]record.LostLine, error) {
	return v.cache.lostLines.get(func() ([]record.LostLine, error) { return v.Rows.LostLines(ctx) })
}

// flaws returns everything that is wrong with the lines and the files, including the unreadable log lines.
func (v *View) flaws(ctx context.Context) (finding.Flaws, error) {
	return v.cache.flaws.get(func() (flaws finding.Flaws, err error) {
		flaws.Registers = v.Registers
		flaws.InLogs, err = v.Rows.UnreadableLines(ctx)
		if err == nil {
			flaws.Problems, err = v.problems(ctx)
		}
		if err == nil && flaws.HasBadObject() {
			flaws.Lost, err = v.lostLines(ctx)
		}
		return flaws, err
	})
}
