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

// Note is a remark to show beside an answer. It becomes text only when it is printed, and its Kind decides which of the
// other fields are set.
type Note struct {
	Kind NoteKind
	// Count is how many things the note is about. Part is set only for the kind that counts pull requests with a LANDED
	// but no LANDING, and is how many of those name no repository.
	Count, Part int
	Lane        ident.Lane
	Line        ident.Line
	// About is the text that the note's sentence includes: an object, a repository, some lanes, some registers or a
	// cause.
	About string
	Age   time.Duration
}

// NoteKind selects the sentence that a note prints.
type NoteKind int

// These are the kinds of note. Note.Sentence has the wording of each kind.
const (
	UnknownName NoteKind = iota
	OutOfTouch
	RegisterIsAMirror
	LandingNamesNoRepo
	UnreadableLineMayNameObject
	HeldUnderPartOfItsName
	RepoIsOnlyPresumed
	FreezesNameNoRepo
	FileIsIllegible
	FreezeLineDoesNotCount
	LandingOrFreezeLinesDoNotCount
	LogLinesDoNotCount
	MoreToTidy
	UnsavedWorkNotKnown
	LinkedEventsLeftOut
	EventsWereCut
	CommitOverLimit
	FeedHasMoreEvents
	LandedWithoutLanding
	UndatedLeftOutOfFigures
	CollisionsUndated
	ReportItemsNameNoRepo
	OthersHaveIncidents
	OthersHaveLandingsOrFreezes
	OthersUnread
	AliasDiffers
)

// flagAdvice maps a kind of note to advice on which flag or command to type next. A web page shows a link instead.
var flagAdvice = map[NoteKind]string{
	LogLinesDoNotCount:          "see `lanes-index incidents --kind lost-line`",
	MoreToTidy:                  "--all lists them",
	LinkedEventsLeftOut:         "--linked adds them",
	EventsWereCut:               "--limit or --since shows more",
	ReportItemsNameNoRepo:       "--by lane counts them",
	OthersHaveIncidents:         "--source all lists them",
	OthersHaveLandingsOrFreezes: "--repo or --source all lists them",
}

func (n Note) String() string { return rules.JoinNonEmpty("; ", n.Sentence(), flagAdvice[n.Kind]) }

// Sentence returns the text of the note, without the advice on flags that String adds.
func (n Note) Sentence() string {
	switch n.Kind {
	case UnknownName, AliasDiffers:
		return n.About
	case OutOfTouch:
		return "this checkout last fetched or pushed " + term.Age(n.Age) + " ago, so what others have written since is not known; run `git fetch` in " + n.About
	case RegisterIsAMirror:
		return "the files of " + n.About + " only mirror the toolkit's SQL register, and may lag it"
	case LandingNamesNoRepo:
		return fmt.Sprintf("%s is landing PR #%s and names no repository, so it may be this one (%s)", n.Lane, n.About, n.Line)
	case UnreadableLineMayNameObject:
		return fmt.Sprintf("%s may be about it, and cannot be read; see `lanes-index check`", n.Line)
	case HeldUnderPartOfItsName:
		return fmt.Sprintf("%s holds %s, which may be this (%s); see `lanes-index check`", n.Lane, n.About, n.Line)
	case RepoIsOnlyPresumed:
		return fmt.Sprintf("the open line of %s at %s is presumed to be about %s, which the rules do not read in it", n.Lane, n.Line, n.About)
	case FreezesNameNoRepo:
		return fmt.Sprintf("%d open freeze(s) name no repository for certain, and may be about this one; see `lanes-index landings`", n.Count)
	case FileIsIllegible:
		return fmt.Sprintf("what is in %s%s is not known, since its lines cannot be told apart; see `lanes-index check`", n.Line.Register.Label(), n.Line.File)
	case FreezeLineDoesNotCount:
		return fmt.Sprintf("%s was meant as a freeze line on it, and does not count; see `lanes-index incidents`", n.Line)
	case LandingOrFreezeLinesDoNotCount:
		return fmt.Sprintf("%d line(s) of %s were meant as landings or freezes and do not count; see `lanes-index check`", n.Count, register.RegisterPath)
	case LogLinesDoNotCount:
		return fmt.Sprintf("%d log line(s) name something and do not count, so a hold may be missing", n.Count)
	case MoreToTidy:
		return fmt.Sprintf("%d more to tidy, which block nobody", n.Count)
	case UnsavedWorkNotKnown:
		return "whether " + n.About + " left unsaved work is not known; see `lanes-index worktrees`, on their workstations"
	case LinkedEventsLeftOut:
		return fmt.Sprintf("%d more line(s) name it in their payloads, as rulings and pull requests do", n.Count)
	case EventsWereCut:
		return fmt.Sprintf("these are the latest %d events, and earlier ones were cut", n.Count)
	case CommitOverLimit:
		return fmt.Sprintf("one commit has %d events, which is over --limit; all are shown, so that none is lost", n.Count)
	case FeedHasMoreEvents:
		return "more events have landed; go on from the cursor"
	case LandedWithoutLanding:
		return fmt.Sprintf("%d pull request(s) with a LANDED have no LANDING, and are not counted as landed; %d of them name no repository", n.Count, n.Part)
	case UndatedLeftOutOfFigures:
		return fmt.Sprintf("%d landing(s), freeze(s) or claim(s) have no usable stamp, and are left out of the figures", n.Count)
	case CollisionsUndated:
		return fmt.Sprintf("%d line(s) on objects that several lanes held have no usable stamp, so a collision may be missing or too short", n.Count)
	case ReportItemsNameNoRepo:
		return fmt.Sprintf("%d landing(s), freeze(s) or claim(s) name no repository", n.Count)
	case OthersHaveIncidents:
		return fmt.Sprintf("%d more incident(s) concern only other registers", n.Count)
	case OthersHaveLandingsOrFreezes:
		return fmt.Sprintf("%d landing(s) or freeze(s) of other registers are open", n.Count)
	case OthersUnread:
		return "other registers were not read, so their holds, landings and freezes are not known"
	}
	return ""
}

// countNote returns one note of the given kind and count, or nil if the count is 0.
func countNote(kind NoteKind, count int) []Note {
	if count == 0 {
		return nil
	}
	return []Note{{Kind: kind, Count: count}}
}

// maxNotesOfAKind limits the notes that each name one file or line, so that they do not bury the answer.
const maxNotesOfAKind = 10

// JoinFirstFew joins the first few items with spaces, and counts the rest, as in "a b +3 more".
func JoinFirstFew(items []string, limit int) string {
	if len(items) > limit {
		return fmt.Sprintf("%s +%d more", strings.Join(items[:limit], " "), len(items)-limit)
	}
	return strings.Join(items, " ")
}
