package reads

import (
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// Note is something to know beside an answer. It is a value until it is printed, and its kind says which fields it has.
type Note struct {
	Kind NoteKind
	// Count is how many things it is about, and Part how many of those are of some sort.
	Count, Part int
	Lane        ident.Lane
	Line        ident.Line
	// About names an object, a repository, some lanes or some registers, or is a cause.
	About string
	Age   time.Duration
}

// NoteKind is what a note says.
type NoteKind int

// The kinds. Sentence has the words of each.
const (
	UnknownName NoteKind = iota
	OutOfTouch
	IsAMirror
	LandingNamesNoRepo
	LineMayBeAboutIt
	HeldUnderPartOfItsName
	PresumedOnIt
	FreezesNameNoRepo
	FileIsIllegible
	FreezeLineDoesNotCount
	LinesDoNotCount
	LogLinesDoNotCount
	MoreToTidy
	UnsavedWorkNotKnown
	MoreAreLinked
	EventsWereCut
	CommitOverLimit
	MoreHaveLanded
	LandedUnmatched
	Undated
	CollisionsUndated
	NameNoRepo
	OthersHaveIncidents
	OthersAreOpen
	OthersUnread
	AliasDiffers
)

// flagAdvice has, for the kinds that a flag helps with, what to type. A page gives a link in its place.
var flagAdvice = map[NoteKind]string{
	LogLinesDoNotCount:  "see `lanes-index incidents --kind lost-line`",
	MoreToTidy:          "--all lists them",
	MoreAreLinked:       "--linked adds them",
	EventsWereCut:       "--limit or --since shows more",
	NameNoRepo:          "--by lane counts them",
	OthersHaveIncidents: "--source all lists them",
	OthersAreOpen:       "--repo or --source all lists them",
}

func (n Note) String() string { return rules.JoinPresent("; ", n.Sentence(), flagAdvice[n.Kind]) }

// Sentence is what it says, without any advice on flags.
func (n Note) Sentence() string {
	switch n.Kind {
	case UnknownName, AliasDiffers:
		return n.About
	case OutOfTouch:
		return "this checkout last fetched or pushed " + term.Age(n.Age) + " ago, so what others have written since is not known; run `git fetch` in " + n.About
	case IsAMirror:
		return "the files of " + n.About + " only mirror the toolkit's SQL register, and may lag it"
	case LandingNamesNoRepo:
		return fmt.Sprintf("%s is landing PR #%s and names no repository, so it may be this one (%s)", n.Lane, n.About, n.Line)
	case LineMayBeAboutIt:
		return fmt.Sprintf("%s may be about it, and cannot be read; see `lanes-index check`", n.Line)
	case HeldUnderPartOfItsName:
		return fmt.Sprintf("%s holds %s, which may be this (%s); see `lanes-index check`", n.Lane, n.About, n.Line)
	case PresumedOnIt:
		return fmt.Sprintf("the open line of %s at %s is presumed to be about %s, which the rules do not read in it", n.Lane, n.Line, n.About)
	case FreezesNameNoRepo:
		return fmt.Sprintf("%d open freeze(s) name no repository for certain, and may be about this one; see `lanes-index landings`", n.Count)
	case FileIsIllegible:
		return fmt.Sprintf("what is in %s%s is not known, since its lines cannot be told apart; see `lanes-index check`", n.Line.Register.Label(), n.Line.File)
	case FreezeLineDoesNotCount:
		return fmt.Sprintf("%s was meant as a freeze line on it, and does not count; see `lanes-index incidents`", n.Line)
	case LinesDoNotCount:
		return fmt.Sprintf("%d line(s) of %s were meant as landings or freezes and do not count; see `lanes-index check`", n.Count, register.RegisterPath)
	case LogLinesDoNotCount:
		return fmt.Sprintf("%d log line(s) name something and do not count, so a hold may be missing", n.Count)
	case MoreToTidy:
		return fmt.Sprintf("%d more to tidy, which block nobody", n.Count)
	case UnsavedWorkNotKnown:
		return "whether " + n.About + " left unsaved work is not known; see `lanes-index worktrees`, on their workstations"
	case MoreAreLinked:
		return fmt.Sprintf("%d more line(s) name it in their payloads, as rulings and pull requests do", n.Count)
	case EventsWereCut:
		return fmt.Sprintf("these are the latest %d events, and earlier ones were cut", n.Count)
	case CommitOverLimit:
		return fmt.Sprintf("one commit has %d events, which is over --limit; all are shown, so that none is lost", n.Count)
	case MoreHaveLanded:
		return "more events have landed; go on from the cursor"
	case LandedUnmatched:
		return fmt.Sprintf("%d pull request(s) with a LANDED have no LANDING, and are not counted as landed; %d of them name no repository", n.Count, n.Part)
	case Undated:
		return fmt.Sprintf("%d landing(s), freeze(s) or claim(s) have no usable stamp, and are left out of the figures", n.Count)
	case CollisionsUndated:
		return fmt.Sprintf("%d line(s) on objects that several lanes held have no usable stamp, so a collision may be missing or too short", n.Count)
	case NameNoRepo:
		return fmt.Sprintf("%d landing(s), freeze(s) or claim(s) name no repository", n.Count)
	case OthersHaveIncidents:
		return fmt.Sprintf("%d more incident(s) concern only other registers", n.Count)
	case OthersAreOpen:
		return fmt.Sprintf("%d landing(s) or freeze(s) of other registers are open", n.Count)
	case OthersUnread:
		return "other registers were not read, so their holds, landings and freezes are not known"
	}
	return ""
}

// counting is no note if there is nothing to count.
func counting(kind NoteKind, count int) []Note {
	if count == 0 {
		return nil
	}
	return []Note{{Kind: kind, Count: count}}
}

const mostNotes = 10

// FirstFew joins the start of a list, and counts the rest.
func FirstFew(items []string, few int) string {
	if len(items) > few {
		return fmt.Sprintf("%s +%d more", strings.Join(items[:few], " "), len(items)-few)
	}
	return strings.Join(items, " ")
}
