package web

import (
	"context"
	"regexp"
	"strings"

	"lanes-index/internal/query"
)

type resultsPage struct {
	Words string
	// Lane and Object are set if the words name one.
	Lane, Object string
	Matches      paged[query.Match]
	anyWord      *regexp.Regexp // nil if the words are not UTF-8
}

func searchPage(ctx context.Context, v *visit) (resultsPage, error) {
	p := resultsPage{Words: v.parameter("q")}
	if p.Words == "" {
		return p, nil
	}
	directory, err := v.register.Directory(ctx)
	if err != nil {
		return p, err
	}
	lane, _ := directory.Find(p.Words) // most searches name none
	who, err := v.register.Who(ctx, p.Words)
	if err != nil {
		return p, err
	}
	if p.Lane = lane.Name; len(who.Positions) > 0 {
		p.Object = who.Object
	}
	matches, err := v.register.Search(ctx, strings.Fields(p.Words), "")
	p.Matches = paginate(v, matches)
	p.anyWord, _ = regexp.Compile("(?i)" + strings.Join(strings.Fields(regexp.QuoteMeta(p.Words)), "|"))
	return p, err
}

// Excerpt is the part of a line around its first match, with the words marked.
func (p resultsPage) Excerpt(line string) (all []piece) {
	const lead = 600
	if p.anyWord == nil {
		return []piece{{Text: clip(line, longestText)}}
	}
	if first := p.anyWord.FindStringIndex(line); first != nil && first[0] > 2*lead {
		line = "…" + strings.ToValidUTF8(line[first[0]-lead:], "")
	}
	line, end := clip(line, longestText), 0
	for _, match := range p.anyWord.FindAllStringIndex(line, 50) {
		all, end = append(all, piece{Text: line[end:match[0]]}, piece{line[match[0]:match[1]], true}), match[1]
	}
	return append(all, piece{Text: line[end:]})
}
