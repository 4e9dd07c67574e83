package figures

import (
	"sort"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/when"
)

// Week is the part of a week that lies in a report's window. Name is the date of its Monday.
type Week struct {
	Name string
	rules.Window
}

// Weeks is a list of consecutive weeks, oldest first.
type Weeks []Week

// WeeksOf returns each week that a window touches. A week starts on Monday in the given time zone.
func WeeksOf(window rules.Window, zone *time.Location) (weeks Weeks) {
	first := time.Unix(window.Since, 0).In(zone)
	monday := func(n int) (name string, start int64) {
		day := when.StartOfDay(first.Year(), first.Month(), first.Day()-(int(first.Weekday())+6)%7+7*n, zone)
		return day.Format(time.DateOnly), day.Unix()
	}
	for n := 0; ; n++ {
		name, start := monday(n)
		_, end := monday(n + 1)
		inside := window.Intersect(rules.Window{Since: start, Until: end})
		if inside.Since >= inside.Until {
			return weeks
		}
		weeks = append(weeks, Week{name, inside})
	}
}

// NameAt returns the name of the week that a time falls in. The time must be inside the report's window.
func (w Weeks) NameAt(epoch int64) string {
	return w[sort.Search(len(w)-1, func(n int) bool { return epoch < w[n].Until })].Name
}

// ByWeek returns a row for each week, including empty weeks. It takes the window's CLAIMED and TAKEOVER lines in place
// of r.Claims, whose counts have no dates. A week's frozen time is the sum over the repositories that ByRepo lists.
func (r Report) ByWeek(weeks Weeks, claims []record.Event) ([]Row, Omitted) {
	if len(weeks) == 0 {
		return nil, Omitted{}
	}
	weekHeading := func(epoch int64) rowHeading { return rowHeading{r.SummaryRegister, weeks.NameAt(epoch)} }
	t := r.tallyBy(func(_ ident.Lane, _ string, epoch int64) rowHeading { return weekHeading(epoch) })
	for _, claim := range claims {
		count := loader.ClaimCount{Source: claim.Source, Lane: claim.Lane, Repo: claim.Repo, Verb: claim.Verb, Dated: record.Flag(claim.Epoch != nil), Total: 1}
		if r.Claims = append(r.Claims, count); r.countsRegister(r.Registers.Of(claim.Source)) {
			t.addClaims(weekHeading(claim.SortEpoch), count)
		}
	}
	repos := r.frozenRepos(r.tallyBy(r.repoHeading))
	for _, week := range weeks {
		t.row(rowHeading{r.SummaryRegister, week.Name})
	}
	for _, repo := range repos {
		for _, week := range weeks {
			t.row(rowHeading{r.SummaryRegister, week.Name}).Frozen += r.Freezes.SecondsFrozen(repo, week.Window)
		}
	}
	return t.rowsByName(), t.omitted
}
