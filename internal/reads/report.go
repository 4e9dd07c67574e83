package reads

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Report asks for figures over a window, which is the last 7 days unless told, or the last 8 weeks if it is by week.
type Report struct {
	Since, Until string
	By           string // repo or lane for Ask, or else the constant of another question
	Repo         string
}

// These are the By of the reports whose rows are pull requests, collisions and weeks.
const (
	ByPull      = "pr"
	ByCollision = "collision"
	ByWeek      = "week"
)

// UsualWeeks is how far a report by week looks back.
const UsualWeeks = 8

const day = int64(24 * time.Hour / time.Second)

// Window is the time that the report covers.
func (q Report) Window(v *View) (rules.Window, error) {
	window, err := v.Window(v.Now, q.Since, q.Until)
	end := window.Until
	if q.Until == "" {
		end = v.Now.Unix()
		window.Until = end + 1 // with what was written this second
	}
	if q.Since == "" {
		window.Since = end - 7*day
		if q.By == ByWeek {
			window.Since = end - UsualWeeks*7*day
		}
	}
	return window, err
}

// landed has a report's window, its repository and what landed.
func (q Report) landed(ctx context.Context, v *View) (figures.Report, error) {
	window, windowErr := q.Window(v)
	repo, repoErr := v.RepoName(q.Repo)
	if err := cmp.Or(windowErr, repoErr); err != nil {
		return figures.Report{}, err
	}
	return v.landedReport(ctx, v.Member, repo, window)
}

func (v *View) landedReport(ctx context.Context, member *ident.Register, repo string, window rules.Window) (figures.Report, error) {
	landed, err := v.landedIn(ctx, window)
	return figures.Report{Registers: v.Registers, Member: member, Whole: cmp.Or(member, v.whole()), Window: window, Repo: repo, Landed: landed}, err
}

// whole has all that a report's rows are made of, but for the claims.
func (q Report) whole(ctx context.Context, v *View) (report figures.Report, _ error) {
	window, err := q.Window(v)
	if err != nil {
		return report, err
	}
	// The collisions come first, since from the sources that pass reads LANES.md beside the logs.
	past, err := v.collisionsAround(ctx, window)
	if err == nil {
		report, err = q.landed(ctx, v)
	}
	if report.Collisions = past.all; err == nil {
		report.Breaches, err = v.Breaches(ctx, window)
	}
	if err == nil {
		report.Freezes, err = v.Freezes(ctx, report.Repo, window)
	}
	if err == nil && slices.ContainsFunc(report.Freezes.Freezes, func(f *finding.Freeze) bool { return !rules.HasOwner(f.Mains.Likeliest()) }) {
		report.FullNames, err = v.fullNames(ctx)
	}
	return report, err
}

// Ask is a Question. The busiest come first.
func (q Report) Ask(ctx context.Context, v *View) (Answer[figures.Row], error) {
	answer := Answer[figures.Row]{Nothing: "nothing was landed, claimed or frozen in that time; --since reaches further back"}
	if !slices.Contains([]string{"", "repo", "lane"}, q.By) {
		return answer, fault.BadInput.Errorf("--by %s is not repo, lane, week, pr or collision", q.By)
	}
	report, err := q.whole(ctx, v)
	if err == nil {
		report.Claims, err = v.Rows.CountClaims(ctx, report.Window)
	}
	if err != nil {
		return answer, err
	}
	addUp := report.ByRepo
	if q.By == "lane" {
		addUp = report.ByLane
	}
	rows, omitted := addUp()
	answer.Items, answer.Notes = rows, append(noteOmitted(omitted), v.doubtCollisions()...)
	if len(rows) == 0 {
		return answer, v.checkRepo(ctx, q.Repo)
	}
	return answer, nil
}

// Pulls is the Question of a report by pull request. The slowest come first.
func (q Report) Pulls(ctx context.Context, v *View) (Answer[finding.Phases], error) {
	answer := Answer[finding.Phases]{Nothing: "no pull request landed in that time; --since reaches further back"}
	report, err := q.landed(ctx, v)
	if err != nil {
		return answer, err
	}
	landed, _, omitted := report.Counted()
	answer.Notes = noteOmitted(omitted)
	answer.Items, err = v.phasesOf(ctx, lists.Map(landed, func(p *finding.Pull) toldPull { return toldPull{p, p.Lane()} }))
	slices.SortFunc(answer.Items, func(a, b finding.Phases) int {
		if a.Total() != b.Total() {
			return cmp.Compare(b.Total(), a.Total())
		}
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Lane.Compare(b.Lane))
	})
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

// ByPeriod has the landing figures of each of some periods, by name. Period names the one that a time is in.
func (q Report) ByPeriod(ctx context.Context, v *View, periods []string, period func(epoch int64) string) ([]figures.Row, error) {
	report, err := q.landed(ctx, v)
	if err != nil {
		return nil, err
	}
	return report.ByPeriod(periods, period), nil
}

func noteOmitted(omitted figures.Omitted) (notes []Note) {
	if omitted.Unmatched > 0 {
		notes = []Note{{Kind: LandedUnmatched, Count: omitted.Unmatched, Part: omitted.Unplaced}}
	}
	return slices.Concat(notes, counting(Undated, omitted.Undated), counting(NameNoRepo, omitted.Unnamed))
}
