package web

import (
	"errors"
	"regexp"
	"sync"

	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
)

// This file rewords the notes and errors of the reads for web pages, which have links and form fields in place of
// flags.

// notice is a note as a page shows it: a sentence, and an optional link to follow.
type notice struct {
	Sentence string
	Next     link
}

func (v *visit) notices(notes []reads.Note) []notice {
	return lists.Map(lists.WithoutRepeats(notes), func(note reads.Note) notice {
		result := notice{Sentence: note.Sentence()}
		switch note.Kind {
		case reads.OthersHaveIncidents, reads.OthersHaveLandingsOrFreezes:
			result.Next = link{"See all registers", v.samePageURLIn(open.AllSources)}
		case reads.ReportItemsNameNoRepo:
			result.Next = link{"The report by lane counts them", v.urlWithParameter("by", "lane")}
		case reads.LogLinesDoNotCount:
			result.Next = link{"See the unreadable lines", v.links.To("/attention/unreadable")}
		default:
		}
		return result
	})
}

var flagPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\s)--(since|until|by|limit|verb|object|lane|repo)\b`)
})

// messageWithoutFlags returns an error's text for a page. A flag such as --since becomes "since", the name of the
// form's field. If a lane is unknown and no similar name exists, the text refers the reader to the overview's list of
// lanes.
func messageWithoutFlags(err error) string {
	if unknown, is := errors.AsType[*reads.UnknownNameError](err); is && unknown.What == reads.LaneSubject && unknown.Nearest == "" {
		return "unknown lane " + unknown.Name + "; the overview lists them all"
	}
	return flagPattern().ReplaceAllString(err.Error(), "$1$2")
}
