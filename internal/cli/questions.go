package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/query"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

func orDash(text *string) term.Cell {
	if record.Value(text) == "" {
		return term.Dim.Cell("-")
	}
	return term.Plain.Cell(*text)
}

func age(now time.Time, stamp *string) term.Cell {
	if t, ok := register.StampTime(record.Value(stamp)); ok {
		return term.Plain.Cell(term.Age(now.Sub(t)))
	}
	return orDash(nil)
}

func staleNote(stale bool, note string) term.Cell {
	if stale {
		return term.Yellow.Cell(strings.TrimSuffix("stale; "+note, "; "))
	}
	return term.Plain.Cell(note)
}

type lanesCmd struct {
	Repo   string `placeholder:"R" help:"Only the lanes whose home is this repository."`
	WS     string `name:"ws" placeholder:"W" help:"Only the lanes on this workstation."`
	Closed bool   `help:"Include ended, retired and archived lanes."`
	readFlags
}

func (c lanesCmd) Run(ctx context.Context, a *app) error {
	return read(ctx, a, c.readFlags, func(ctx context.Context, r query.Register) (answer[query.Lane], error) {
		lanes, err := r.Lanes(ctx, query.LanesFilter{Repo: c.Repo, Workstation: c.WS, Closed: c.Closed})
		header := []string{"LANE", "STATE", "WORKSTATION", "HOME", "AGE", "HOLDS"}
		return tabulate(lanes, "no lane matches; --closed adds the ended, retired and archived ones", header, func(lane query.Lane) []term.Cell {
			return []term.Cell{
				term.Cyan.Cell(lane.Lane), stateStyle(lane).Cell(lane.State), orDash(lane.Workstation), orDash(lane.Home),
				age(r.Now, lane.UTC), orDash(new(firstFew(lane.Holds))),
			}
		}), err
	})
}

func stateStyle(lane query.Lane) term.Style {
	switch lane.Tone() {
	case query.Active:
		return term.Green
	case query.Waiting:
		return term.Yellow
	default:
		return term.Dim
	}
}

func firstFew(objects []string) string {
	const few = 3
	if len(objects) > few {
		return fmt.Sprintf("%s +%d more", strings.Join(objects[:few], " "), len(objects)-few)
	}
	return strings.Join(objects, " ")
}

type whoCmd struct {
	Object string `arg:"" help:"owner/repo#12, owner/repo:openspec/changes/<name>, or the URL of a GitHub issue or pull request."`
	readFlags
}

func (c whoCmd) Run(ctx context.Context, a *app) error {
	return read(ctx, a, c.readFlags, func(ctx context.Context, r query.Register) (answer[query.Position], error) {
		who, err := r.Who(ctx, c.Object)
		header := []string{"LANE", "VERB", "WHEN", "AGE", "STATE"}
		found := tabulate(who.Positions, "no lane has written a line on "+who.Object, header, func(p query.Position) []term.Cell {
			state := term.Dim.Cell(p.Describe())
			if p.Holds {
				state.Style = term.Green
			}
			return []term.Cell{term.Cyan.Cell(p.Lane), term.Plain.Cell(p.Verb), term.Plain.Cell(p.UTC), age(r.Now, &p.UTC), state}
		})
		table := found.print
		found.print = func(out *term.Screen) {
			table(out)
			if holders := who.Holders(); len(holders) > 0 {
				out.Verbatim(term.Bold.Cell("HELD"), term.Plain.Cell(term.Visible(": "+who.Object+" by "+strings.Join(holders, ", "))))
			} else {
				out.Verbatim(term.Bold.Cell("FREE"), term.Plain.Cell(term.Visible(": "+who.Object)))
			}
		}
		return found, err
	})
}

type holdsCmd struct {
	Lane  string `placeholder:"L" predictor:"lane" help:"Only this lane's."`
	Repo  string `placeholder:"R" help:"Only in this repository."`
	Stale bool   `help:"Only claims older than LANES_STALE_HOURS (4) with no pull request."`
	readFlags
}

func (c holdsCmd) Run(ctx context.Context, a *app) error {
	return read(ctx, a, c.readFlags, func(ctx context.Context, r query.Register) (answer[query.Position], error) {
		held, err := r.Holds(ctx, query.HoldsFilter{Lane: c.Lane, Repo: c.Repo, Stale: c.Stale})
		return tabulate(held, "no hold matches", []string{"OBJECT", "LANE", "VERB", "AGE", "NOTE"}, func(p query.Position) []term.Cell {
			return []term.Cell{term.Plain.Cell(p.Object), term.Cyan.Cell(p.Lane), term.Plain.Cell(p.Verb), age(r.Now, &p.UTC), staleNote(p.Stale, "")}
		}), err
	})
}

type landingsCmd struct {
	Repo string `placeholder:"R" help:"Only in this repository."`
	readFlags
}

func (c landingsCmd) Run(ctx context.Context, a *app) error {
	return read(ctx, a, c.readFlags, func(ctx context.Context, r query.Register) (answer[query.Landing], error) {
		landings, err := r.Landings(ctx, c.Repo)
		header := []string{"KIND", "LANE", "REPO", "PR", "AGE", "NOTE"}
		return tabulate(landings, "no landing or freeze is open", header, func(l query.Landing) []term.Cell {
			pr := orDash(l.PR)
			if l.PR != nil {
				pr.Text = "#" + pr.Text
			}
			return []term.Cell{term.Plain.Cell(l.Kind), term.Cyan.Cell(l.Lane), orDash(l.Repo), pr, age(r.Now, l.UTC), staleNote(l.Stale, l.Note)}
		}), err
	})
}

func location(file string, ordinal int64) term.Cell {
	return term.Cyan.Cell(file + ":" + strconv.FormatInt(ordinal, 10) + ": ")
}

type searchCmd struct {
	Words []string `arg:"" name:"word" help:"Text that the line must hold, in any case."`
	Lane  string   `placeholder:"L" predictor:"lane" help:"Only this lane's log, its rows, and the register's lines that name it."`
	readFlags
}

func (c searchCmd) Run(ctx context.Context, a *app) error {
	if slices.Contains(c.Words, "") {
		return usagef("an empty word matches every line; give search some text")
	}
	return read(ctx, a, c.readFlags, func(ctx context.Context, r query.Register) (answer[query.Match], error) {
		matches, err := r.Search(ctx, c.Words, c.Lane)
		return answer[query.Match]{items: matches, nothing: errors.New("no line holds all the words"), print: func(out *term.Screen) {
			for _, match := range matches {
				out.Verbatim(location(match.File, match.Ordinal), term.Plain.Cell(match.Line))
			}
		}}, err
	})
}

type checkCmd struct{ readFlags }

func (c checkCmd) Run(ctx context.Context, a *app) error {
	found, err := askRegister(ctx, a, c.readFlags, func(ctx context.Context, r query.Register) (answer[query.Problem], error) {
		problems, err := r.Check(ctx)
		return answer[query.Problem]{items: problems, print: func(out *term.Screen) {
			for _, problem := range problems {
				out.Verbatim(location(term.Visible(problem.File), problem.Ordinal), term.Plain.Cell(term.Visible(problem.Problem)))
			}
			if len(problems) == 0 {
				out.Linef("no problems found")
			}
		}}, err
	})
	if err != nil {
		return err
	}
	if err = found.show(a, c.readFlags); len(found.items) > 0 {
		return cmp.Or[error](err, exitError{code: exitFailed})
	}
	return err
}
