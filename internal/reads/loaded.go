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

// loaded has what several questions of one page or card share.
type loaded struct {
	directories once[ident.Directories]
	states      once[finding.States]
	ended       once[map[ident.Lane]bool]
	unsettled   once[*finding.Unsettled]
	flaws       once[finding.Flaws]
	problems    once[[]record.RegisterProblem]
	lost        once[[]record.LostLine]
	allHolds    once[[]*finding.Hold]
	// someHolds are those around someLanes.
	someHolds once[[]*finding.Hold]
	someLanes ident.Choice
	// landed holds the pull requests that landed in the window landedIn.
	landed   once[[]*finding.Pull]
	landedIn rules.Window
	// freezes holds those of the repository frozenRepo, or of any, around the window frozenIn.
	freezes    once[*finding.FreezeAccount]
	frozenRepo string
	frozenIn   rules.Window
	// collisions has at least those around collisionsIn.
	collisions   once[pastCollisions]
	collisionsIn rules.Window
	fullNames    once[finding.FullNames]
	// hasOutcome holds the open landings whose outcomes have been looked for.
	hasOutcome map[*finding.Landing]bool
}

// once keeps a value that was loaded, and no failure.
type once[T any] struct {
	value T
	done  bool
}

func (o *once[T]) get(load func() (T, error)) (T, error) {
	if o.done {
		return o.value, nil
	}
	value, err := load()
	o.value, o.done = value, err == nil
	return value, err
}

// Directories knows every lane by any of its names.
func (v *View) Directories(ctx context.Context) (ident.Directories, error) {
	return v.loaded.directories.get(func() (ident.Directories, error) { return v.Rows.Directories(ctx) })
}

// States has every lane's.
func (v *View) States(ctx context.Context) (finding.States, error) {
	return v.loaded.states.get(func() (finding.States, error) {
		rows, err := v.Rows.LaneStates(ctx)
		return finding.NewStates(v.Registers, rows), err
	})
}

func (v *View) ended(ctx context.Context) (map[ident.Lane]bool, error) {
	return v.loaded.ended.get(func() (map[ident.Lane]bool, error) {
		rows, err := v.Rows.EndedLanes(ctx)
		return lists.Set(lists.Map(rows, func(row loader.LaneName) ident.Lane { return v.Registers.Of(row.Source).Lane(row.Lane) })), err
	})
}

// Unsettled has what is open on the repositories' mains.
func (v *View) Unsettled(ctx context.Context) (*finding.Unsettled, error) {
	return v.loaded.unsettled.get(func() (*finding.Unsettled, error) {
		rows, err := v.Rows.Unsettled(ctx)
		return finding.NewUnsettled(v.Registers, rows, v.Clock()), err
	})
}

// judged takes what a loader of holds returned.
func (v *View) judged(ctx context.Context, positions []rules.Position, err error) ([]*finding.Hold, error) {
	if err != nil || len(positions) == 0 {
		return nil, err
	}
	lanes := finding.Lanes{Registers: v.Registers}
	lanes.Directories, err = v.Directories(ctx)
	if err == nil {
		lanes.Ended, err = v.ended(ctx)
	}
	return finding.NewHolds(positions, lanes, v.Clock()), err
}

// openHolds has the holding and displaced lines on at least what some lanes have open, by object.
func (v *View) openHolds(ctx context.Context, lanes ident.Choice) ([]*finding.Hold, error) {
	load := func() ([]*finding.Hold, error) {
		positions, err := v.Rows.Held(ctx, lanes)
		holds, err := v.judged(ctx, positions, err)
		slices.SortStableFunc(holds, func(a, b *finding.Hold) int { return cmp.Compare(a.Object, b.Object) })
		return holds, err
	}
	if lanes == nil || v.loaded.allHolds.done {
		return v.loaded.allHolds.get(load)
	}
	if !slices.Equal(v.loaded.someLanes, lanes) {
		v.loaded.someLanes, v.loaded.someHolds = lanes, once[[]*finding.Hold]{}
	}
	return v.loaded.someHolds.get(load)
}

// holdsAmong has the holding and displaced lines on at least some objects, and in some repositories.
func (v *View) holdsAmong(ctx context.Context, keys, repos []string) ([]*finding.Hold, error) {
	if all := v.loaded.allHolds; all.done {
		return all.value, nil
	}
	positions, err := v.Rows.HeldAmong(ctx, keys, repos)
	return v.judged(ctx, positions, err)
}

// problems has what is wrong with lines and files, besides being unreadable. The caller must not change them.
func (v *View) problems(ctx context.Context) ([]record.RegisterProblem, error) {
	return v.loaded.problems.get(func() ([]record.RegisterProblem, error) {
		rows, err := v.Rows.Problems(ctx)
		if v.AliasFiles != nil {
			// The toolkit reads these, and not the landed file, of which the rows have the problems.
			rows = lists.Where(rows, func(row record.RegisterProblem) bool { return row.File != register.ReposPath })
			for _, file := range v.AliasFiles {
				rows = append(rows, record.From(v.Registers[0].Source, rules.RepoAliasProblems(file.Path, file.Text))...)
			}
		}
		slices.SortFunc(rows, func(a, b record.RegisterProblem) int { return cmp.Compare(a.RecordID, b.RecordID) })
		return rows, err
	})
}

func (v *View) lostLines(ctx context.Context) ([]record.LostLine, error) {
	return v.loaded.lost.get(func() ([]record.LostLine, error) { return v.Rows.LostLines(ctx) })
}

// flaws has all that is wrong with the lines and the files.
func (v *View) flaws(ctx context.Context) (finding.Flaws, error) {
	return v.loaded.flaws.get(func() (flaws finding.Flaws, err error) {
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
