// Package incident groups findings by their cause into incidents, each of which is one thing for one person to do. Each
// real problem appears once, with the lanes that it blocks and the commands that would end it. The package does no I/O,
// reads no clock and runs nothing.
package incident

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Kind says which sort of problem an incident is, such as a collision or a stale claim.
type Kind string

// These are the kinds of incident, which docs/incidents.md describes.
const (
	Collision         Kind = "collision"
	LandingInFreeze   Kind = "landing-in-freeze"
	LongFreeze        Kind = "long-freeze"
	StaleLanding      Kind = "stale-landing"
	EndedHolder       Kind = "ended-holder"
	StaleClaim        Kind = "stale-claim"
	HandoffUnanswered Kind = "handoff-unanswered"
	LostLine          Kind = "lost-line"
	UnsavedWork       Kind = "unsaved-work"
	LandedInFreeze    Kind = "landed-in-freeze"
	SilentHolder      Kind = "silent-holder"
	Leftover          Kind = "leftover"
)

// Kinds lists every kind of incident. A hold or a landing goes into the first kind that fits it.
var Kinds = []Kind{
	Collision, LandingInFreeze, LongFreeze, StaleLanding, EndedHolder, StaleClaim,
	HandoffUnanswered, LostLine, UnsavedWork, LandedInFreeze, SilentHolder, Leftover,
}

// KindsBetweenRegisters lists the kinds of incident that can involve lanes of several registers.
var KindsBetweenRegisters = []Kind{Collision, LandingInFreeze, LandedInFreeze}

// Level says how soon an incident needs a person.
type Level string

// These are the levels of an incident.
const (
	Act   Level = "act"
	Watch Level = "watch"
	Tidy  Level = "tidy"
)

// Levels lists every level, the most pressing first.
var Levels = []Level{Act, Watch, Tidy}

// Levels returns the levels that an incident of this kind can have, the usual level first.
func (k Kind) Levels() []Level {
	switch k {
	case LandedInFreeze, SilentHolder:
		return []Level{Watch}
	case Leftover:
		return []Level{Tidy}
	case LostLine:
		return []Level{Act, Tidy}
	}
	return []Level{Act}
}

// Incident is one thing for one person to do. Its JSON fields are a contract.
type Incident struct {
	// ID stays the same for as long as the incident lasts.
	ID string `json:"id"`
	// Register is the register that the incident belongs to. It is nil if the incident's lanes are of several
	// registers.
	Register *ident.Register `json:"source"`
	Kind     Kind            `json:"kind"`
	Level    Level           `json:"level"`
	Summary  string          `json:"summary"`
	// Cause explains the incident, in the register's own words where possible. It is empty if the lines give no reason.
	Cause string  `json:"cause"`
	UTC   *string `json:"utc"`
	Repo  *string `json:"repo"`
	// Names holds the names of Lanes for JSON. A lane from outside the incident's register has its register's label.
	Names       []string     `json:"lanes"`
	Objects     []string     `json:"objects"`
	Blocks      Blocks       `json:"blocks"`
	BlocksCount int          `json:"blocks_count"`
	Lines       []ident.Line `json:"lines"`
	Remedies    []Remedy     `json:"remedies"`
	// Advice says what to do when no toolkit command can end the incident. It is otherwise empty.
	Advice string `json:"advice"`

	Lanes []ident.Lane `json:"-"`
	// FrozenBy holds every lane whose freeze is in the way of the incident's landing. Lanes has only the first few of
	// them.
	FrozenBy FrozenBy `json:"-"`
	// Subjects identifies the holds, the landing or the freeze that the incident is about.
	Subjects []Subject `json:"-"`
	// Began is when the condition became an incident. That is later than UTC for a kind with an age limit, such as a
	// stale claim. It is zero if the time is not known.
	Began time.Time `json:"-"`
	repos []string
	mains rules.Mains
	// mayConcernAnything marks an incident about an illegible file, which may hide lines about any lane or repository.
	mayConcernAnything bool
}

// Subject identifies a hold, a landing or a freeze. It stays the same from one read to the next, even if that thing
// moves to another incident, as when a stale claim becomes part of a collision.
type Subject struct{ source, kind, lane, name string }

// ShortHash returns a short hash that is the same for equal subjects.
func (s Subject) ShortHash() string {
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(strings.Join([]string{s.source, s.kind, s.lane, s.name}, "\n"))))
}

// Involves reports whether the incident names or blocks a lane. An incident about an illegible file involves every
// lane.
func (i Incident) Involves(lane ident.Lane) bool {
	return slices.Contains(i.Lanes, lane) || i.Blocks.has(lane) || i.mayConcernAnything
}

// Concerns reports whether the incident belongs to a register, or names or blocks one of that register's lanes.
func (i Incident) Concerns(r *ident.Register) bool {
	return i.Register == r || slices.ContainsFunc(i.Lanes, func(lane ident.Lane) bool { return lane.Register == r }) || i.Blocks.hasLaneOf(r)
}

// IsIn reports whether any part of the incident is in a repository, or is presumed to be. Comparing Repo is not enough,
// since Repo is nil for an incident in several repositories.
func (i Incident) IsIn(repo string) bool {
	return slices.Contains(i.repos, repo) || i.mains.Has(repo) || i.mayConcernAnything
}

// newIncident returns an empty incident whose id is a hash of the register and the given parts. The parts must tell it
// from other incidents of its kind. No part may be a line's ordinal, since archiving changes ordinals.
func newIncident(kind Kind, reg *ident.Register, parts ...string) Incident {
	sum := sha256.Sum256([]byte(strings.Join(append(parts, reg.Source), "\n")))
	return Incident{
		ID: fmt.Sprintf("%s-%.5x", kind, sum), Register: reg, Kind: kind, Level: kind.Levels()[0],
		Objects: []string{}, Lines: []ident.Line{}, Remedies: []Remedy{},
	}
}

// assignRegister sets the register that the incident belongs to, and the fields for JSON that follow from it. Call it
// once the incident's lanes are known.
func (i *Incident) assignRegister() {
	if len(i.Lanes) > 0 {
		i.Register = i.Lanes[0].Register
	}
	if slices.ContainsFunc(i.Lanes, func(lane ident.Lane) bool { return lane.Register != i.Register }) {
		i.Register = nil
	}
	i.Names = lists.Map(i.Lanes, func(lane ident.Lane) string { return lane.InJSON(i.Register) })
	i.Blocks.seenFrom, i.BlocksCount = i.Register, i.Blocks.Len()
}

// setSince sets UTC to the stamp from which the incident dates, and Began to that time plus grace.
func (i *Incident) setSince(stamp string, grace time.Duration) {
	i.UTC = record.NullIfEmpty(stamp)
	if t, ok := register.StampTime(stamp); ok {
		i.Began = t.Add(grace)
	}
}

// addRepo adds a repository to the incident. Repo is set only while the incident has exactly one.
func (i *Incident) addRepo(repo string) {
	if repo == "" || slices.Contains(i.repos, repo) {
		return
	}
	i.repos, i.Repo = append(i.repos, repo), nil
	if len(i.repos) == 1 {
		i.Repo = &repo
	}
}

func (i *Incident) addLines(lines ...ident.Line) { i.Lines = append(i.Lines, lines...) }
