package finding

import (
	"cmp"
	"fmt"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Kind is a kind of thing that needs attention.
type Kind string

// The kinds.
const (
	KindCollision       Kind = "collision"
	KindLandingInFreeze Kind = "landing-in-freeze"
	KindStaleLanding    Kind = "stale-landing"
	KindStaleClaim      Kind = "stale-claim"
	KindEndedHolder     Kind = "ended-holder"
	KindSilentHolder    Kind = "silent-holder"
	KindFreeze          Kind = "freeze"
	KindQueuedFreeze    Kind = "queued-freeze"
	KindUnreadable      Kind = "unreadable"
)

// Kinds lists them, most urgent first.
var Kinds = []Kind{KindCollision, KindLandingInFreeze, KindStaleLanding, KindStaleClaim, KindEndedHolder, KindSilentHolder, KindFreeze, KindQueuedFreeze, KindUnreadable}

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
	case KindCollision, KindLandingInFreeze, KindStaleLanding:
		return Now
	case KindFreeze, KindQueuedFreeze:
		return ToKnow
	}
	return Soon
}

// Finding is one condition of one lane or line, as attention prints it. Its JSON fields are a contract.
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

	// Mains has the repositories that a landing or a freeze may be on.
	Mains rules.Mains `json:"-"`
	// Anywhere marks a file that may hide something of any lane or repository.
	Anywhere bool `json:"-"`
}

// Line is where the line behind it stands.
func (f Finding) Line() ident.Line { return f.Register.Line(f.File, f.Ordinal) }

// Findings lists them all, most urgent kind first, and within a kind the oldest first.
// A silent lane is told with what it holds in one repository or, if that is empty, in any.
func (f *Facts) Findings(repo string) []Finding {
	all := slices.Concat(tellCollisions(f), tellHolds(f), tellSilences(f, repo), tellLandings(f), tellFreezes(f), tellUnreadable(f))
	slices.SortStableFunc(all, mostUrgentFirst)
	return all
}

func mostUrgentFirst(a, b Finding) int {
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
	case a.Kind == KindUnreadable: // they have no stamps, and are in the order of their lines already
		return 0
	}
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(a.UTC)), register.PadStamp(record.Value(b.UTC))), a.Line().Compare(b.Line()))
}

func aboutHold(kind Kind, h *Hold, detail string) Finding {
	null := record.NullIfEmpty
	return Finding{
		Register: h.Register, Kind: kind, Lane: &h.PresentLane, Object: null(h.Object), Repo: null(h.Repo()), UTC: null(h.UTC),
		Detail: detail, File: h.File, Ordinal: h.Ordinal,
	}
}

func aboutMain(kind Kind, line MainLine, detail string) Finding {
	null := record.NullIfEmpty
	return Finding{
		Register: line.Line.Register, Kind: kind, Lane: &line.PresentLane, Repo: null(line.Repo), UTC: null(line.UTC),
		Detail: detail, File: line.Line.File, Ordinal: line.Line.Ordinal, Mains: line.Mains,
	}
}

func aboutLanding(kind Kind, l *Landing, detail string) Finding {
	told := aboutMain(kind, l.MainLine, detail)
	if l.Repo != "" {
		told.Object = new(l.Repo + "#" + l.Row.PR)
	}
	return told
}

// tellCollisions has an item for each lane.
func tellCollisions(facts *Facts) (told []Finding) {
	for _, holds := range facts.Collisions() {
		involved := lists.Where(holds, func(h *Hold) bool { return h.Conflict || h.InCycle })
		involved = lists.Unique(involved, (*Hold).Holder)
		lanes := ident.Join(lists.Map(involved, (*Hold).Holder))
		for _, hold := range involved {
			detail := "it is held at once by " + lanes
			if hold.InCycle {
				detail = lanes + " took it from each other in a cycle, so the toolkit shows no holder"
			}
			told = append(told, aboutHold(KindCollision, hold, detail))
		}
	}
	return told
}

func tellHolds(facts *Facts) (told []Finding) {
	for _, hold := range facts.StaleClaims() {
		if hold.ClaimAge == Old {
			told = append(told, aboutHold(KindStaleClaim, hold, fmt.Sprintf("it was claimed over %g h ago, and has no pull request", facts.StaleClaim.Hours())))
		}
	}
	for _, holds := range facts.EndedHolders() {
		for _, hold := range holds {
			if hold.Holds {
				told = append(told, aboutHold(KindEndedHolder, hold, "its holder has ended, and ending a lane releases nothing"))
			}
		}
	}
	return told
}

func tellSilences(facts *Facts, repo string) (told []Finding) {
	for _, silence := range facts.SilentHolders() {
		holds := lists.Where(silence.Holds, func(h *Hold) bool { return h.Holds && (repo == "" || h.Repo() == repo) })
		if len(holds) == 0 {
			continue
		}
		objects := lists.Distinct(holds, func(h *Hold) string { return h.Object })
		item := aboutHold(KindSilentHolder, holds[0], fmt.Sprintf("it has written no line for over %g h, and holds %s", facts.Silence.Hours(), lists.Join(objects)))
		item.UTC = &silence.LastUTC
		if len(holds) > 1 {
			item.Object = nil
		}
		if len(lists.Distinct(holds, (*Hold).Repo)) > 1 {
			item.Repo = nil
		}
		told = append(told, item)
	}
	return told
}

// String names the first few lanes, and counts the rest.
func (o Obstacle) String() string {
	return lists.JoinFirst(lists.Map(o.Oldest, func(freeze *Freeze) string { return freeze.PresentLane.String() }), o.Lanes)
}

// HaveFrozen is the verb of a sentence whose subject is those lanes.
func (o Obstacle) HaveFrozen() string {
	if o.Lanes > 1 {
		return "have frozen"
	}
	return "has frozen"
}

func tellLandings(facts *Facts) (told []Finding) {
	for _, l := range facts.LandingsInFreeze() {
		repo, certain := l.Where()
		detail := fmt.Sprintf("it is landing PR #%s into a main that %s %s", l.Row.PR, l.Obstacle, l.HaveFrozen())
		item := aboutLanding(KindLandingInFreeze, l.Landing, detail+PresumptionClause(repo, certain))
		if l.IsWithdrawn() {
			item.Detail += ", as the toolkit sees it; the landing was withdrawn"
		} else if l.Outcome != nil {
			item.Detail += ", as the toolkit sees it; the pull request was " + l.Outcome.String()
		}
		item.Repo, item.Object = &repo, new(repo+"#"+l.Row.PR)
		told = append(told, item)
	}
	for _, l := range facts.StaleLandings() {
		if l.Age == Old {
			detail := fmt.Sprintf("PR #%s has been landing for over %g min, which holds up other merges", l.Row.PR, facts.StaleLanding.Minutes())
			if l.IsWithdrawn() {
				detail = fmt.Sprintf("the toolkit still counts PR #%s as landing, though that was withdrawn", l.Row.PR)
			}
			told = append(told, aboutLanding(KindStaleLanding, l, rules.JoinPresent("; ", detail, record.Value(l.Row.Note))))
		}
	}
	return told
}

func tellFreezes(facts *Facts) (told []Finding) {
	for _, freeze := range facts.Freezes {
		var presumed string
		if repos := freeze.Mains.Presumed(); len(repos) > 0 {
			presumed = lists.Join(repos) + ", as is presumed"
		}
		frozen := cmp.Or(rules.JoinPresent(", and of ", freeze.Repo, presumed), "a repository that it does not name for certain")
		told = append(told, aboutMain(KindFreeze, freeze.MainLine, "it has frozen the main of "+frozen))
	}
	for _, queued := range facts.QueuedBehindFreezes() {
		ahead := obstacleOf(facts.FreezesOn(queued.Mains))
		told = append(told, aboutMain(KindQueuedFreeze, queued, "it is queued behind the freeze of "+ahead.String()))
	}
	return told
}

func tellUnreadable(facts *Facts) []Finding {
	standsForFile, isALine := map[ident.Line]bool{}, map[ident.Line]bool{}
	for _, line := range facts.Unreadable {
		if line.WholeFile {
			standsForFile[line.Line] = true
		} else {
			isALine[line.Line] = true
		}
	}
	// A file is told only where none of its lines stands for it.
	told := lists.Where(facts.Unreadable, func(line Unreadable) bool { return !line.WholeFile || !isALine[line.Line] })
	return lists.Map(told, func(line Unreadable) Finding {
		item := Finding{
			Register: line.Register, Kind: KindUnreadable, Detail: line.Cause, File: line.File, Ordinal: line.Ordinal, Text: line.Text,
			FailsGrammar: line.Why != "", Anywhere: standsForFile[line.Line],
		}
		if lane := register.LaneOfLine(line.File, line.Text); lane != "" {
			item.Lane = new(facts.Directories.Present(line.Register, lane))
		}
		return item
	})
}
