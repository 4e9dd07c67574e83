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

// Report asks for figures over a window of time. The default window is the last 7 days, or the last 8 weeks for a
// report by week.
type Report struct {
	Since, Until string
	// By says what each row is about: "repo" (the default) or "lane" for Ask, or else ByPull, ByCollision or ByWeek.
	By   string
	Repo string
}

// These are the values of Report.By for the reports whose rows are pull requests, collisions and weeks.
const (
	ByPull      = "pr"
	ByCollision = "collision"
	ByWeek      = "week"
)

// DefaultReportWeeks is how many weeks a report by week covers by default.
const DefaultReportWeeks = 8

const secondsPerDay = int64(24 * time.Hour / time.Second)

// Window returns the time that the report covers, with the defaults applied.
func (q Report) Window(v *View) (rules.Window, error) {
	window, err := v.Window(v.Now, q.Since, q.Until)
	end := window.Until
	if q.Until == "" {
		end = v.Now.Unix()
		window.Until = end + 1 // The extra second includes what was written just now.
	}
	if q.Since == "" {
		window.Since = end - 7*secondsPerDay
		if q.By == ByWeek {
			window.Since = end - DefaultReportWeeks*7*secondsPerDay
		}
	}
	return window, err
}

// loadLanded returns a figures.Report that has the window, the repository and the pull requests that landed, but no
// freezes, breaches, collisions or claims.
func (q Report) loadLanded(ctx context.Context, v *View) (figures.Report, error) {
	window, windowErr := q.Window(v)
	repo, repoErr := v.RepoName(q.Repo)
	if err := cmp.Or(windowErr, repoErr); err != nil {
		return figures.Report{}, err
	}
	return v.landedReport(ctx, v.Member, repo, window)
}

// landedReport starts a figures.Report with the pull requests that landed in a window. A nil member covers every
// register.
func (v *View) landedReport(ctx context.Context, member *ident.Register, repo string, window rules.Window) (figures.Report, error) {
	landed, err := v.pullsLandedIn(ctx, window)
	return figures.Report{Registers: v.Registers, Member: member, SummaryRegister: cmp.Or(member, v.soleRegisterOrAll()), Window: window, Repo: repo, Landed: landed}, err
}

// loadAllButClaims returns a figures.Report with everything that its rows are added up from, except the claims.
func (q Report) loadAllButClaims(ctx context.Context, v *View) (report figures.Report, _ error) {
	window, err := q.Window(v)
	if err != nil {
		return report, err
	}
	// Load the collisions first. When the view reads the register's files and not the index, this load reads LANES.md
	// and the logs in parallel.
	past, err := v.collisionsAround(ctx, window)
	if err == nil {
		report, err = q.loadLanded(ctx, v)
	}
	if report.Collisions = past.all; err == nil {
		report.Breaches, err = v.Breaches(ctx, window)
	}
	if err == nil {
		report.Freezes, err = v.Freezes(ctx, report.Repo, window)
	}
	if err == nil && slices.ContainsFunc(report.Freezes.Freezes, func(f *finding.Freeze) bool { return !rules.HasOwner(f.Mains.Likeliest()) }) {
		report.FullNames, err = v.fullRepoNames(ctx)
	}
	return report, err
}

// Ask returns a row of figures for each repository, or for each lane if By is "lane". The busiest comes first.
func (q Report) Ask(ctx context.Context, v *View) (Answer[figures.Row], error) {
	answer := Answer[figures.Row]{EmptyMessage: "nothing was landed, claimed or frozen in that time; --since reaches further back"}
	if !slices.Contains([]string{"", "repo", "lane"}, q.By) {
		return answer, fault.BadInput.Errorf("--by %s is not repo, lane, week, pr or collision", q.By)
	}
	report, err := q.loadAllButClaims(ctx, v)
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
	answer.Items, answer.Notes = rows, append(omissionNotes(omitted), v.undatedCollisionNotes()...)
	if len(rows) == 0 {
		return answer, v.checkRepoIsKnown(ctx, q.Repo)
	}
	return answer, nil
}

// Pulls answers a report by pull request. It returns the phases of each pull request that landed in the window, slowest
// first.
func (q Report) Pulls(ctx context.Context, v *View) (Answer[finding.Phases], error) {
	answer := Answer[finding.Phases]{EmptyMessage: "no pull request landed in that time; --since reaches further back"}
	report, err := q.loadLanded(ctx, v)
	if err != nil {
		return answer, err
	}
	landed, _, omitted := report.CountedPulls()
	answer.Notes = omissionNotes(omitted)
	answer.Items, err = v.phasesOf(ctx, lists.Map(landed, func(p *finding.Pull) pullWithLane { return pullWithLane{p, p.Lane()} }))
	slices.SortFunc(answer.Items, func(a, b finding.Phases) int {
		if a.Total() != b.Total() {
			return cmp.Compare(b.Total(), a.Total())
		}
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Lane.Compare(b.Lane))
	})
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepoIsKnown(ctx, q.Repo)
	}
	return answer, err
}

// ByPeriod returns a row of landing figures for each of the named periods. The function period must return the name of
// the period that a Unix time is in.
func (q Report) ByPeriod(ctx context.Context, v *View, periods []string, period func(epoch int64) string) ([]figures.Row, error) {
	report, err := q.loadLanded(ctx, v)
	if err != nil {
		return nil, err
	}
	return report.ByPeriod(periods, period), nil
}

// omissionNotes returns notes that count what a report's figures leave out.
func omissionNotes(omitted figures.Omitted) (notes []Note) {
	if omitted.Unmatched > 0 {
		notes = []Note{{Kind: LandedWithoutLanding, Count: omitted.Unmatched, Part: omitted.Unplaced}}
	}
	return slices.Concat(notes, countNote(UndatedLeftOutOfFigures, omitted.Undated), countNote(ReportItemsNameNoRepo, omitted.Unnamed))
}
