package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/query"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

type historyCmd struct {
	Lane      string `arg:"" optional:"" predictor:"lane" help:"One lane, by its name or an old one."`
	All       bool   `help:"Every lane, by stamp."`
	Repo      string `placeholder:"R" help:"The lanes whose home is this repository, by stamp."`
	Since     string `placeholder:"STAMP" help:"From this stamp, this date or this long ago (36h, 7d), inclusive."`
	EveryVerb bool   `help:"Every line, not only NOTED and RULED."`
	readFlags
}

func (c historyCmd) Run(ctx context.Context, a *app) error {
	selectors := 0
	for _, given := range []bool{c.Lane != "", c.All, c.Repo != ""} {
		if given {
			selectors++
		}
	}
	if selectors != 1 {
		return usagef("history takes exactly one of <lane>, --all and --repo R")
	}
	since, err := parseSince(c.Since, time.Now())
	if err != nil {
		return err
	}
	return read(ctx, a, c.readFlags, func(ctx context.Context, r query.Register) (answer[query.HistoryLine], error) {
		lines, warnings, err := r.History(ctx, query.HistoryFilter{Lane: c.Lane, Repo: c.Repo, Since: since, EveryVerb: c.EveryVerb})
		nothing := errors.New("no line matches")
		if !c.EveryVerb {
			nothing = errors.New("no NOTED or RULED line matches; --every-verb shows the others")
		}
		return answer[query.HistoryLine]{items: lines, warnings: warnings, nothing: nothing, print: func(out *term.Screen) {
			for _, line := range lines {
				var lane string
				if c.Lane == "" {
					lane = fmt.Sprintf("%-26s  ", line.Lane)
				}
				out.Verbatim(term.Dim.Cell(fmt.Sprintf("%-20s  ", line.UTC)), term.Cyan.Cell(lane),
					term.Bold.Cell(fmt.Sprintf("%-5s  ", line.Verb)), term.Plain.Cell(line.Text))
			}
		}}, err
	})
}

// parseSince returns a stamp with seconds, or the empty string for no limit.
func parseSince(text string, now time.Time) (string, error) {
	if text == "" {
		return "", nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return register.Stamp(t), nil
		}
	}
	ago, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		ago = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || ago < 0 {
		return "", usagef("--since %s is not a stamp (2026-10-02T08:00Z), a date (2026-10-02) or a duration (36h, 7d)", text)
	}
	return register.Stamp(now.Add(-ago)), nil
}
