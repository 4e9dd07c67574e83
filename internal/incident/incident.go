// Package incident groups findings by their cause, into things for one person to do: each real problem once,
// with whom it blocks and the commands that would end it. It does no I/O, reads no clock and runs nothing.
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

// Kind is a kind of incident.
type Kind string

// The kinds.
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

// Kinds lists them all. A hold or a landing is in the first that fits it.
var Kinds = []Kind{
	Collision, LandingInFreeze, LongFreeze, StaleLanding, EndedHolder, StaleClaim,
	HandoffUnanswered, LostLine, UnsavedWork, LandedInFreeze, SilentHolder, Leftover,
}

// KindsBetweenRegisters are those whose lanes can be of several.
var KindsBetweenRegisters = []Kind{Collision, LandingInFreeze, LandedInFreeze}

// Level is how soon somebody is needed.
type Level string

// The levels.
const (
	Act   Level = "act"
	Watch Level = "watch"
	Tidy  Level = "tidy"
)

// Levels lists them all, the most pressing first.
var Levels = []Level{Act, Watch, Tidy}

// Levels lists those that the kind can have, the usual one first.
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
	// Register is nil for an incident between registers.
	Register *ident.Register `json:"source"`
	Kind     Kind            `json:"kind"`
	Level    Level           `json:"level"`
	Summary  string          `json:"summary"`
	// Cause is in the register's own words, and is empty if it has none.
	Cause string  `json:"cause"`
	UTC   *string `json:"utc"`
	Repo  *string `json:"repo"`
	// Names spells Lanes, as they are seen from its register.
	Names       []string     `json:"lanes"`
	Objects     []string     `json:"objects"`
	Blocks      Blocks       `json:"blocks"`
	BlocksCount int          `json:"blocks_count"`
	Lines       []ident.Line `json:"lines"`
	Remedies    []Remedy     `json:"remedies"`
	// Advice says what to do where the toolkit has no call for it, and is otherwise empty.
	Advice string `json:"advice"`

	Lanes []ident.Lane `json:"-"`
	// FrozenBy has every lane whose freeze is in the way of a landing. Lanes has only the first few of them.
	FrozenBy FrozenBy `json:"-"`
	// Subjects are the holds, the landing or the freeze that it is about.
	Subjects []Subject `json:"-"`
	// Began is when it became an incident, which for one of age is later than UTC. It is zero if that is not known.
	Began time.Time `json:"-"`
	repos []string
	mains rules.Mains
	// anywhere marks one that may hide something of any lane or repository.
	anywhere bool
}

// Subject names a hold, a landing or a freeze in a form that outlasts a view, and stays when it passes into another incident.
type Subject struct{ source, sort, lane, name string }

// Mark is a short text that is the same for equal subjects.
func (s Subject) Mark() string {
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(strings.Join([]string{s.source, s.sort, s.lane, s.name}, "\n"))))
}

// Involves reports whether the incident names or blocks a lane, or may.
func (i Incident) Involves(lane ident.Lane) bool {
	return slices.Contains(i.Lanes, lane) || i.Blocks.has(lane) || i.anywhere
}

// Concerns reports whether it is a register's own, or names or blocks one of its lanes.
func (i Incident) Concerns(r *ident.Register) bool {
	return i.Register == r || slices.ContainsFunc(i.Lanes, func(lane ident.Lane) bool { return lane.Register == r }) || i.Blocks.hasLaneOf(r)
}

// IsIn reports whether any of it is in a repository, or is presumed to be. Repo is nil if there are several.
func (i Incident) IsIn(repo string) bool {
	return slices.Contains(i.repos, repo) || i.mains.Has(repo) || i.anywhere
}

// newIncident takes the parts that tell one incident of a kind from another. None may be an ordinal, since archiving moves those.
func newIncident(kind Kind, in *ident.Register, parts ...string) Incident {
	sum := sha256.Sum256([]byte(strings.Join(append(parts, in.Source), "\n")))
	return Incident{
		ID: fmt.Sprintf("%s-%.5x", kind, sum), Register: in, Kind: kind, Level: kind.Levels()[0],
		Objects: []string{}, Lines: []ident.Line{}, Remedies: []Remedy{},
	}
}

// place settles whose incident it is, once its lanes are known.
func (i *Incident) place() {
	if len(i.Lanes) > 0 {
		i.Register = i.Lanes[0].Register
	}
	if slices.ContainsFunc(i.Lanes, func(lane ident.Lane) bool { return lane.Register != i.Register }) {
		i.Register = nil
	}
	i.Names = lists.Map(i.Lanes, func(lane ident.Lane) string { return lane.InJSON(i.Register) })
	i.Blocks.seenFrom, i.BlocksCount = i.Register, i.Blocks.Len()
}

// since sets the stamp from which it dates, and how long after that it began.
func (i *Incident) since(stamp string, grace time.Duration) {
	i.UTC = record.NullIfEmpty(stamp)
	if t, ok := register.StampTime(stamp); ok {
		i.Began = t.Add(grace)
	}
}

func (i *Incident) in(repo string) {
	if repo == "" || slices.Contains(i.repos, repo) {
		return
	}
	i.repos, i.Repo = append(i.repos, repo), nil
	if len(i.repos) == 1 {
		i.Repo = &repo
	}
}

func (i *Incident) at(lines ...ident.Line) { i.Lines = append(i.Lines, lines...) }
