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

// Kind names a condition that needs attention, such as a collision or a stale claim.
type Kind string

// These are the kinds of finding.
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

// Kinds lists every kind of finding, most urgent first.
var Kinds = []Kind{KindCollision, KindLandingInFreeze, KindStaleLanding, KindStaleClaim, KindEndedHolder, KindSilentHolder, KindFreeze, KindQueuedFreeze, KindUnreadable}

// KindNames returns the kinds of finding as strings, most urgent first.
func KindNames() []string {
	return lists.Distinct(Kinds, func(kind Kind) string { return string(kind) })
}

// Urgency says how soon somebody should act on a finding.
type Urgency string

// These are the values of Urgency, most urgent first.
const (
	Now    Urgency = "alarm"
	Soon   Urgency = "waiting"
	ToKnow Urgency = "to-know"
)

// Urgency returns how urgent a finding of this kind is, which decides the colour that it is shown in.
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
	// File and Ordinal locate the line that caused the finding. Text is that line's text, and is set only if the line
	// is unreadable.
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	Text    string `json:"line,omitempty"`
	// FailsGrammar marks a log line that the toolkit cannot read.
	FailsGrammar bool `json:"-"`

	// Mains holds the repositories that the landing or freeze may be on. It is empty for a finding about a log line.
	Mains rules.Mains `json:"-"`
	// Anywhere marks a finding about an illegible file. Such a file may hide a line about any lane or repository, so
	// the finding may concern any of them.
	Anywhere bool `json:"-"`
}

// Line returns the location of the line that caused the finding.
func (f Finding) Line() ident.Line { return f.Register.Line(f.File, f.Ordinal) }

// Findings returns every finding, most urgent kind first, and oldest first within a kind. The finding about a silent
// lane lists what the lane holds in repo, or in any repository if repo is empty.
func (f *Facts) Findings(repo string) []Finding {
	all := slices.Concat(collisionFindings(f), holdFindings(f), silenceFindings(f, repo), landingFindings(f), freezeFindings(f), unreadableFindings(f))
	slices.SortStableFunc(all, mostUrgentFirst)
	return all
}

func mostUrgentFirst(a, b Finding) int {
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
	case a.Kind == KindUnreadable: // Unreadable lines have no stamps, and are already in file order.
		return 0
	}
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(a.UTC)), register.PadStamp(record.Value(b.UTC))), a.Line().Compare(b.Line()))
}

func findingAboutHold(kind Kind, h *Hold, detail string) Finding {
	nullIfEmpty := record.NullIfEmpty
	return Finding{
		Register: h.Register, Kind: kind, Lane: &h.PresentLane, Object: nullIfEmpty(h.Object), Repo: nullIfEmpty(h.Repo()), UTC: nullIfEmpty(h.UTC),
		Detail: detail, File: h.File, Ordinal: h.Ordinal,
	}
}

func findingAboutMainLine(kind Kind, line MainLine, detail string) Finding {
	nullIfEmpty := record.NullIfEmpty
	return Finding{
		Register: line.Line.Register, Kind: kind, Lane: &line.PresentLane, Repo: nullIfEmpty(line.Repo), UTC: nullIfEmpty(line.UTC),
		Detail: detail, File: line.Line.File, Ordinal: line.Line.Ordinal, Mains: line.Mains,
	}
}

func findingAboutLanding(kind Kind, l *Landing, detail string) Finding {
	item := findingAboutMainLine(kind, l.MainLine, detail)
	if l.Repo != "" {
		item.Object = new(l.Repo + "#" + l.Row.PR)
	}
	return item
}

// collisionFindings returns one finding for each lane in each collision.
func collisionFindings(facts *Facts) (findings []Finding) {
	for _, holds := range facts.Collisions() {
		involved := lists.Where(holds, func(h *Hold) bool { return h.Conflict || h.InCycle })
		involved = lists.UniqueBy(involved, (*Hold).Holder)
		lanes := ident.Join(lists.Map(involved, (*Hold).Holder))
		for _, hold := range involved {
			detail := "it is held at once by " + lanes
			if hold.InCycle {
				detail = lanes + " took it from each other in a cycle, so the toolkit shows no holder"
			}
			findings = append(findings, findingAboutHold(KindCollision, hold, detail))
		}
	}
	return findings
}

// holdFindings returns the findings about stale claims, and about the holds of lanes that have ended.
func holdFindings(facts *Facts) (findings []Finding) {
	for _, hold := range facts.StaleClaims() {
		if hold.ClaimAge == Old {
			findings = append(findings, findingAboutHold(KindStaleClaim, hold, fmt.Sprintf("it was claimed over %g h ago, and has no pull request", facts.StaleClaim.Hours())))
		}
	}
	for _, holds := range facts.EndedHolders() {
		for _, hold := range holds {
			if hold.Holds {
				findings = append(findings, findingAboutHold(KindEndedHolder, hold, "its holder has ended, and ending a lane releases nothing"))
			}
		}
	}
	return findings
}

// silenceFindings returns one finding for each silent lane that holds something in repo, or in any repository if repo
// is empty.
func silenceFindings(facts *Facts, repo string) (findings []Finding) {
	for _, silence := range facts.SilentHolders() {
		holds := lists.Where(silence.Holds, func(h *Hold) bool { return h.Holds && (repo == "" || h.Repo() == repo) })
		if len(holds) == 0 {
			continue
		}
		objects := lists.Distinct(holds, func(h *Hold) string { return h.Object })
		item := findingAboutHold(KindSilentHolder, holds[0], fmt.Sprintf("it has written no line for over %g h, and holds %s", facts.Silence.Hours(), lists.Join(objects)))
		item.UTC = &silence.LastUTC
		if len(holds) > 1 {
			item.Object = nil
		}
		if len(lists.Distinct(holds, (*Hold).Repo)) > 1 {
			item.Repo = nil
		}
		findings = append(findings, item)
	}
	return findings
}

// String names the first few lanes that have frozen the repository, and counts the rest.
func (o Obstacle) String() string {
	return lists.JoinFirst(lists.Map(o.Oldest, func(freeze *Freeze) string { return freeze.PresentLane.String() }), o.Lanes)
}

// HaveFrozen returns "has frozen" or "have frozen", to agree with the number of lanes in the obstacle.
func (o Obstacle) HaveFrozen() string {
	if o.Lanes > 1 {
		return "have frozen"
	}
	return "has frozen"
}

// landingFindings returns the findings about landings inside another lane's freeze, and about stale landings.
func landingFindings(facts *Facts) (findings []Finding) {
	for _, l := range facts.LandingsInFreeze() {
		repo, certain := l.SharedRepo()
		detail := fmt.Sprintf("it is landing PR #%s into a main that %s %s", l.Row.PR, l.Obstacle, l.HaveFrozen())
		item := findingAboutLanding(KindLandingInFreeze, l.Landing, detail+PresumptionClause(repo, certain))
		if l.IsWithdrawn() {
			item.Detail += ", as the toolkit sees it; the landing was withdrawn"
		} else if l.Outcome != nil {
			item.Detail += ", as the toolkit sees it; the pull request was " + l.Outcome.String()
		}
		item.Repo, item.Object = &repo, new(repo+"#"+l.Row.PR)
		findings = append(findings, item)
	}
	for _, l := range facts.StaleLandings() {
		if l.Age == Old {
			detail := fmt.Sprintf("PR #%s has been landing for over %g min, which holds up other merges", l.Row.PR, facts.StaleLanding.Minutes())
			if l.IsWithdrawn() {
				detail = fmt.Sprintf("the toolkit still counts PR #%s as landing, though that was withdrawn", l.Row.PR)
			}
			findings = append(findings, findingAboutLanding(KindStaleLanding, l, rules.JoinNonEmpty("; ", detail, record.Value(l.Row.Note))))
		}
	}
	return findings
}

// freezeFindings returns a finding for each open freeze, and for each lane that is queued behind a freeze.
func freezeFindings(facts *Facts) (findings []Finding) {
	for _, freeze := range facts.Freezes {
		var presumed string
		if repos := freeze.Mains.Presumed(); len(repos) > 0 {
			presumed = lists.Join(repos) + ", as is presumed"
		}
		frozen := cmp.Or(rules.JoinNonEmpty(", and of ", freeze.Repo, presumed), "a repository that it does not name for certain")
		findings = append(findings, findingAboutMainLine(KindFreeze, freeze.MainLine, "it has frozen the main of "+frozen))
	}
	for _, queued := range facts.QueuedBehindFreezes() {
		ahead := obstacleOf(facts.FreezesOn(queued.Mains))
		findings = append(findings, findingAboutMainLine(KindQueuedFreeze, queued, "it is queued behind the freeze of "+ahead.String()))
	}
	return findings
}

func unreadableFindings(facts *Facts) []Finding {
	hasFileFlaw, hasLineFlaw := map[ident.Line]bool{}, map[ident.Line]bool{}
	for _, line := range facts.Unreadable {
		if line.WholeFile {
			hasFileFlaw[line.Line] = true
		} else {
			hasLineFlaw[line.Line] = true
		}
	}
	// An illegible file gets a separate finding only if no unreadable line is reported at the same place.
	reported := lists.Where(facts.Unreadable, func(line Unreadable) bool { return !line.WholeFile || !hasLineFlaw[line.Line] })
	return lists.Map(reported, func(line Unreadable) Finding {
		item := Finding{
			Register: line.Register, Kind: KindUnreadable, Detail: line.Cause, File: line.File, Ordinal: line.Ordinal, Text: line.Text,
			FailsGrammar: line.Why != "", Anywhere: hasFileFlaw[line.Line],
		}
		if lane := register.LaneOfLine(line.File, line.Text); lane != "" {
			item.Lane = new(facts.Directories.Present(line.Register, lane))
		}
		return item
	})
}
