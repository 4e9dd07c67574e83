package web

import (
	"errors"
	"regexp"
	"sync"

	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
)

// This file words the reads' notes and errors for a page, whose reader has links and fields where a command has flags.

// notice is a note, and where it leads if anywhere.
type notice struct {
	Sentence string
	Next     link
}

func (v *visit) notices(notes []reads.Note) []notice {
	return lists.Map(lists.WithoutRepeats(notes), func(note reads.Note) notice {
		told := notice{Sentence: note.Sentence()}
		switch note.Kind {
		case reads.OthersHaveIncidents, reads.OthersAreOpen:
			told.Next = link{"See all registers", v.samePageIn(open.AllSources)}
		case reads.NameNoRepo:
			told.Next = link{"The report by lane counts them", v.with("by", "lane")}
		case reads.LogLinesDoNotCount:
			told.Next = link{"See the unreadable lines", v.links.To("/attention/unreadable")}
		default:
		}
		return told
	})
}

var leadingFlag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\s)--(since|until|by|limit|verb|object|lane|repo)\b`)
})

// withoutFlags names the field of a form where an error names the flag.
func withoutFlags(err error) string {
	if unknown, is := errors.AsType[*reads.Unknown](err); is && unknown.What == reads.LaneSubject && unknown.Nearest == "" {
		return "unknown lane " + unknown.Name + "; the overview lists them all"
	}
	return leadingFlag().ReplaceAllString(err.Error(), "$1$2")
}
