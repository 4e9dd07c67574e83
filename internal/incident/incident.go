// Package incident turns what the rules found into things for one person to do: each real problem once,
// with whom it blocks and the commands that would end it. It does no I/O, reads no clock and runs nothing.
package incident

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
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

// Level is how soon somebody is needed.
type Level string

// The levels.
const (
	Act   Level = "act"
	Watch Level = "watch"
	Tidy  Level = "tidy"
)

var levels = []Level{Act, Watch, Tidy}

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
	// Source is nil for an incident between registers.
	Source  *string `json:"source"`
	Kind    Kind    `json:"kind"`
	Level   Level   `json:"level"`
	Summary string  `json:"summary"`
	// Cause is in the register's own words, and is empty if it has none.
	Cause    string   `json:"cause"`
	UTC      *string  `json:"utc"`
	Repo     *string  `json:"repo"`
	Lanes    []string `json:"lanes"`
	Objects  []string `json:"objects"`
	Blocks   Blocks   `json:"blocks"`
	Lines    []Line   `json:"lines"`
	Remedies []Remedy `json:"remedies"`

	// Began is when it became an incident, which for one of age is later than UTC. It is zero if that is not known.
	Began time.Time `json:"-"`
	// TakenBy is the lane that made a leftover.
	TakenBy string `json:"-"`
	repos   []string
}

// Line is where a line behind an incident stands.
type Line struct {
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	// Source is set in an incident between registers.
	Source string `json:"source,omitempty"`
}

// Involves reports whether the incident names or blocks a lane.
func (i Incident) Involves(lane string) bool {
	return slices.Contains(i.Lanes, lane) || i.Blocks.has(lane)
}

// IsIn reports whether any of it is in a repository. Repo is nil if there are several.
func (i Incident) IsIn(repo string) bool { return slices.Contains(i.repos, repo) }

// newIncident takes the parts that tell one incident of a kind from another. None may be an ordinal, since archiving moves those.
func newIncident(kind Kind, identity ...string) Incident {
	sum := sha256.Sum256([]byte(strings.Join(identity, "\n")))
	return Incident{
		ID: fmt.Sprintf("%s-%.5x", kind, sum), Kind: kind, Level: kind.Levels()[0],
		Lanes: []string{}, Objects: []string{}, Lines: []Line{}, Remedies: []Remedy{},
	}
}

// since sets the stamp from which it dates, and how long after that it began.
func (i *Incident) since(stamp string, grace time.Duration) {
	i.UTC = record.NullIfEmpty(stamp)
	if t, ok := register.StampTime(stamp); ok {
		i.Began = t.Add(grace)
	}
}

func (i *Incident) in(repo string) {
	if repo == "" || i.IsIn(repo) {
		return
	}
	i.repos, i.Repo = append(i.repos, repo), nil
	if len(i.repos) == 1 {
		i.Repo = &repo
	}
}

func (i *Incident) atLine(file string, ordinal int64) {
	i.Lines = append(i.Lines, Line{File: file, Ordinal: ordinal})
}

// Sort orders incidents by level, then by how many lanes each blocks, then oldest first.
func Sort(incidents []Incident) {
	slices.SortFunc(incidents, func(a, b Incident) int {
		if a.Level != b.Level {
			return cmp.Compare(slices.Index(levels, a.Level), slices.Index(levels, b.Level))
		}
		if more := cmp.Compare(b.Blocks.Len(), a.Blocks.Len()); more != 0 {
			return more
		}
		return cmp.Or(cmp.Compare(register.PadStamp(record.Value(a.UTC)), register.PadStamp(record.Value(b.UTC))), cmp.Compare(a.ID, b.ID))
	})
}
