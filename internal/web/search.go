package web

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/register"
)

type searchPage struct {
	Words  string
	Choice choice
	// Sessions has the lanes that a session's prefix fits, if there are several.
	Sessions []string
	Matches  paged[match]
	anyWord  *regexp.Regexp // nil if the words are not UTF-8
}

type match struct {
	reads.Match
	LaneLink link
}

func loadSearch(ctx context.Context, v *visit) (p searchPage, _ error) {
	directory, err := v.register.Directory(ctx)
	p.Words, p.Choice = v.parameter("q"), v.choice("lane", "Lane", "Any lane", directory.All())
	words := strings.Fields(p.Words)
	if err != nil || len(words) == 0 {
		return p, err
	}
	// The form on the page of results sends lane, even empty, and then it is the lines that are wanted.
	if len(words) == 1 && !v.request.URL.Query().Has("lane") {
		if err := p.goToSubject(ctx, v); err != nil {
			return p, err
		}
	}
	answer, err := ask(ctx, v, reads.Search{Words: words, Lane: p.Choice.Chosen}.Ask)
	matches := make([]match, len(answer.Items))
	for i, found := range answer.Items {
		matches[i].Match = found
	}
	p.Matches = paginate(v, matches)
	for i, found := range p.Matches.Items {
		p.Matches.Items[i].LaneLink = v.links.laneIfKnown(directory, found.Lane)
	}
	p.anyWord, _ = regexp.Compile("(?i)" + strings.Join(strings.Fields(regexp.QuoteMeta(p.Words)), "|"))
	return p, err
}

// goToSubject returns a redirect if what was pasted has a page of its own.
func (p *searchPage) goToSubject(ctx context.Context, v *visit) error {
	subject, err := v.register.Identify(ctx, p.Words)
	switch {
	case fault.KindOf(err) == fault.NotFound:
		return nil
	case err != nil:
		return err
	case subject.Type == reads.LaneSubject:
		return redirect(v.links.Lane(subject.Name))
	case subject.Type == reads.ObjectSubject:
		return redirect(v.links.Object(subject.Name))
	case subject.Type == reads.RepoSubject && strings.Contains(p.Words, "/"): // an alias is an ordinary word too
		return redirect(v.links.Repo(subject.Name))
	}
	p.Sessions = subject.Lanes
	return nil
}

// Excerpt is the part of a line around its first match, with the words marked.
func (p searchPage) Excerpt(line string) (all []piece) {
	const lead = 600
	if p.anyWord == nil {
		return []piece{{Text: clip(line, longestText)}}
	}
	if first := p.anyWord.FindStringIndex(line); first != nil && first[0] > 2*lead {
		line = "…" + strings.ToValidUTF8(line[first[0]-lead:], "")
	}
	line, end := clip(line, longestText), 0
	for _, found := range p.anyWord.FindAllStringIndex(line, 50) {
		all = append(all, piece{Text: line[end:found[0]]}, piece{line[found[0]:found[1]], true})
		end = found[1]
	}
	return append(all, piece{Text: line[end:]})
}

type linePage struct {
	File    string
	Ordinal int64
	Lane    link
	Lines   []register.Line
}

func loadLine(ctx context.Context, v *visit) (p linePage, err error) {
	const reach = 8
	p.File = v.request.URL.Query().Get("file")
	p.Ordinal, err = strconv.ParseInt(v.parameter("n"), 10, 32)
	if err != nil {
		return p, fault.BadInput.Errorf("n must be the number of a line, as in /line?file=lanes/LANES.md&n=1")
	}
	p.Lines, err = v.register.Around(ctx, p.File, p.Ordinal, reach)
	if err == nil && strings.HasPrefix(p.File, register.LogDir) {
		lane := register.LaneOfLog(p.File)
		p.Lane = link{lane, v.links.Lane(lane)}
	}
	return p, err
}
