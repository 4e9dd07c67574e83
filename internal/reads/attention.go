package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Kind is a kind of thing that needs attention.
type Kind string

// The kinds.
const (
	Collision       Kind = "collision"
	LandingInFreeze Kind = "landing-in-freeze"
	StaleLanding    Kind = "stale-landing"
	StaleClaim      Kind = "stale-claim"
	EndedHolder     Kind = "ended-holder"
	SilentHolder    Kind = "silent-holder"
	Freeze          Kind = "freeze"
	QueuedFreeze    Kind = "queued-freeze"
	Unreadable      Kind = "unreadable"
)

// Kinds lists them, most urgent first.
var Kinds = []Kind{Collision, LandingInFreeze, StaleLanding, StaleClaim, EndedHolder, SilentHolder, Freeze, QueuedFreeze, Unreadable}

// KindNames spells them.
func KindNames() []string {
	return lists.Distinct(Kinds, func(kind Kind) string { return string(kind) })
}

// Urgency is how soon somebody should act.
type Urgency string

// The urgencies.
const (
	Now    Urgency = "alarm"
	Soon   Urgency = "waiting"
	ToKnow Urgency = "to-know"
)

// Urgency is for colouring.
func (k Kind) Urgency() Urgency {
	switch k {
	case Collision, LandingInFreeze, StaleLanding:
		return Now
	case Freeze, QueuedFreeze:
		return ToKnow
	}
	return Soon
}

// Finding is one of package finding's, as attention prints it.
type Finding struct {
	Register *ident.Register `json:"source,omitzero"`
	Kind     Kind            `json:"kind"`
	Lane     *ident.Lane     `json:"lane"`
	Object   *string         `json:"object"`
	Repo     *string         `json:"repo"`
	UTC      *string         `json:"utc"`
	Detail   string          `json:"detail"`
	// File and Ordinal are those of the line behind it. Text is that line, if it cannot be read.
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	Text    string `json:"line,omitempty"`
	// FailsGrammar marks a log line that the toolkit cannot read.
	FailsGrammar bool `json:"-"`

	mains rules.Mains
	// anywhere marks a file that may hide something of any lane or repository.
	anywhere bool
}

// Line is where the line behind it stands.
func (f Finding) Line() ident.Line { return f.Register.Line(f.File, f.Ordinal) }

// Attention asks what a lead should look at, most urgent kind first, and within a kind the oldest first.
type Attention struct{ Lane, Repo, Kind string }

// Ask is a Question.
func (q Attention) Ask(ctx context.Context, v *View) (Answer[Finding], error) {
	answer := Answer[Finding]{Nothing: "nothing needs attention"}
	if q != (Attention{}) {
		answer.Nothing = "nothing that needs attention matches"
	}
	if q.Kind != "" && !slices.Contains(Kinds, Kind(q.Kind)) {
		return answer, fault.BadInput.Errorf("%w", unknown("kind", q.Kind, KindNames(), "the kinds are "+strings.Join(KindNames(), ", ")))
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err != nil {
		return answer, err
	}
	all, err := v.findings(ctx, wanted)
	answer.Items = lists.Where(all, func(f Finding) bool { return matches(q.Kind, string(f.Kind)) })
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

func (v *View) findings(ctx context.Context, wanted filter) ([]Finding, error) {
	holds, err := v.openHolds(ctx, wanted.lanes)
	if err != nil {
		return nil, err
	}
	all, err := v.findingsAbout(ctx, holds, wanted.repo)
	return lists.Where(all, func(f Finding) bool {
		return f.anywhere || wanted.passes(record.Value(f.Lane), record.Value(f.Repo)) || wanted.passesOn(record.Value(f.Lane), f.mains)
	}), err
}

// findingsAbout covers these holds, and every landing, freeze and unreadable line. A silent lane is told with what it holds in a repository, or in any.
func (v *View) findingsAbout(ctx context.Context, holds []*finding.Hold, repo string) ([]Finding, error) {
	facts, err := v.factsAbout(ctx, holds)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(tellCollisions(&facts), tellHolds(&facts), tellSilences(&facts, repo), tellLandings(&facts), tellFreezes(&facts), tellUnreadable(&facts))
	slices.SortStableFunc(all, mostUrgentFirst)
	return all, nil
}

func mostUrgentFirst(a, b Finding) int {
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
	case a.Kind == Unreadable: // they have no stamps, and are in the order of their lines already
		return 0
	}
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(a.UTC)), register.PadStamp(record.Value(b.UTC))), a.Line().Compare(b.Line()))
}

func aboutHold(kind Kind, h *finding.Hold, detail string) Finding {
	null := record.NullIfEmpty
	return Finding{
		Register: h.Register, Kind: kind, Lane: &h.PresentLane, Object: null(h.Object), Repo: null(h.Repo()), UTC: null(h.UTC),
		Detail: detail, File: h.File, Ordinal: h.Ordinal,
	}
}

func aboutMain(kind Kind, line finding.OnMain, detail string) Finding {
	null := record.NullIfEmpty
	return Finding{
		Register: line.Line.Register, Kind: kind, Lane: &line.PresentLane, Repo: null(line.Repo), UTC: null(line.UTC),
		Detail: detail, File: line.Line.File, Ordinal: line.Line.Ordinal, mains: line.Mains,
	}
}

func aboutLanding(kind Kind, l *finding.Landing, detail string) Finding {
	told := aboutMain(kind, l.OnMain, detail)
	if l.Repo != "" {
		told.Object = new(l.Repo + "#" + l.Row.PR)
	}
	return told
}

// tellCollisions has an item for each lane.
func tellCollisions(facts *finding.Facts) (told []Finding) {
	for _, holds := range facts.Collisions() {
		involved := lists.Where(holds, func(h *finding.Hold) bool { return h.Conflict || h.InCycle })
		involved = lists.Unique(involved, (*finding.Hold).Holder)
		lanes := listLanes(lists.Map(involved, (*finding.Hold).Holder))
		for _, hold := range involved {
			detail := "it is held at once by " + lanes
			if hold.InCycle {
				detail = lanes + " took it from each other in a cycle, so the toolkit shows no holder"
			}
			told = append(told, aboutHold(Collision, hold, detail))
		}
	}
	return told
}

func tellHolds(facts *finding.Facts) (told []Finding) {
	for _, hold := range facts.StaleClaims() {
		if hold.ClaimAge == finding.Old {
			told = append(told, aboutHold(StaleClaim, hold, fmt.Sprintf("it was claimed over %g h ago, and has no pull request", facts.StaleClaim.Hours())))
		}
	}
	for _, holds := range facts.EndedHolders() {
		for _, hold := range holds {
			if hold.Holds {
				told = append(told, aboutHold(EndedHolder, hold, "its holder has ended, and ending a lane releases nothing"))
			}
		}
	}
	return told
}

func tellSilences(facts *finding.Facts, repo string) (told []Finding) {
	for _, silence := range facts.SilentHolders() {
		holds := lists.Where(silence.Holds, func(h *finding.Hold) bool { return h.Holds && matches(repo, h.Repo()) })
		if len(holds) == 0 {
			continue
		}
		objects := lists.Distinct(holds, func(h *finding.Hold) string { return h.Object })
		item := aboutHold(SilentHolder, holds[0], fmt.Sprintf("it has written no line for over %g h, and holds %s", facts.Silence.Hours(), list(objects)))
		item.UTC = &silence.LastUTC
		if len(holds) > 1 {
			item.Object = nil
		}
		if len(lists.Distinct(holds, (*finding.Hold).Repo)) > 1 {
			item.Repo = nil
		}
		told = append(told, item)
	}
	return told
}

// freezers names the lanes of the first few of so many freezes.
func freezers(first []*finding.Freeze, total int) string {
	return listFirst(lists.Map(lists.First(first, fewNames), func(freeze *finding.Freeze) string { return freeze.PresentLane.String() }), total)
}

func tellLandings(facts *finding.Facts) (told []Finding) {
	for _, l := range facts.LandingsInFreeze() {
		repo, certain := l.Where()
		detail := fmt.Sprintf("it is landing PR #%s into a main that %s has frozen", l.Row.PR, freezers(l.Oldest, l.Total))
		item := aboutLanding(LandingInFreeze, l.Landing, detail+incident.Presuming(repo, certain))
		if l.Row.Withdrawn != 0 {
			item.Detail += ", as the toolkit sees it; the landing was withdrawn"
		}
		item.Repo, item.Object = &repo, new(repo+"#"+l.Row.PR)
		told = append(told, item)
	}
	for _, l := range facts.StaleLandings() {
		if l.Age == finding.Old {
			detail := fmt.Sprintf("PR #%s has been landing for over %g min, which holds up other merges", l.Row.PR, facts.StaleLanding.Minutes())
			if l.Row.Withdrawn != 0 {
				detail = fmt.Sprintf("the toolkit still counts PR #%s as landing, though that was withdrawn", l.Row.PR)
			}
			told = append(told, aboutLanding(StaleLanding, l, rules.JoinPresent("; ", detail, record.Value(l.Row.Note))))
		}
	}
	return told
}

func tellFreezes(facts *finding.Facts) (told []Finding) {
	for _, freeze := range facts.Freezes {
		var presumed string
		if repos := freeze.Mains.Presumed(); len(repos) > 0 {
			presumed = list(repos) + ", as is presumed"
		}
		frozen := cmp.Or(rules.JoinPresent(", and of ", freeze.Repo, presumed), "a repository that it does not name for certain")
		told = append(told, aboutMain(Freeze, freeze.OnMain, "it has frozen the main of "+frozen))
	}
	for _, queued := range facts.QueuedBehindFreezes() {
		ahead := facts.FreezesOn(queued.Mains)
		told = append(told, aboutMain(QueuedFreeze, queued, "it is queued behind the freeze of "+freezers(ahead, len(ahead))))
	}
	return told
}

func tellUnreadable(facts *finding.Facts) []Finding {
	standsForFile, isALine := map[ident.Line]bool{}, map[ident.Line]bool{}
	for _, line := range facts.Unreadable {
		if line.WholeFile {
			standsForFile[line.Line] = true
		} else {
			isALine[line.Line] = true
		}
	}
	// A file is told only where none of its lines stands for it.
	told := lists.Where(facts.Unreadable, func(line finding.Unreadable) bool { return !line.WholeFile || !isALine[line.Line] })
	return lists.Map(told, func(line finding.Unreadable) Finding {
		item := Finding{
			Register: line.Register, Kind: Unreadable, Detail: line.Cause, File: line.File, Ordinal: line.Ordinal, Text: line.Text,
			FailsGrammar: line.Why != "", anywhere: standsForFile[line.Line],
		}
		if lane := laneOfLine(line.File, line.Text); lane != "" {
			item.Lane = new(facts.Directories.Present(line.Register, lane))
		}
		return item
	})
}
