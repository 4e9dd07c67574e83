package web

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/rules"
	"lanes-index/internal/textmatch"
)

type searchPage struct {
	Words string
	// Naming is the lane whose names are looked for in place of words, and Names has the first few of them.
	Naming string
	Names  string
	Choice choice
	Only   narrowing
	// Sessions has the lanes that a name or a session's prefix fits, if there are several.
	Sessions []ident.Lane
	Matches  paged[match]
	anyWord  *regexp.Regexp // nil if the words are not UTF-8
}

type match struct {
	reads.Match
	LaneLink link
}

func loadSearch(ctx context.Context, v *visit) (p searchPage, _ error) {
	lines, only, err := v.ownLines(v.parameter("lane"))
	if err != nil {
		return p, err
	}
	known, err := v.roll(ctx)
	p.Words, p.Choice, p.Only = v.parameter("q"), v.choice("lane", "Lane", "Any lane", known.names(only)), v.narrowing(only)
	if err != nil {
		return p, err
	}
	words, answer, err := p.find(ctx, v, lines)
	matches := make([]match, len(answer.Items))
	for i, found := range answer.Items {
		matches[i].Match = found
	}
	p.Matches = paginate(v, matches)
	for i, found := range p.Matches.Items {
		lane := known.find(found.Register, found.Lane.Name)
		p.Matches.Items[i].LaneLink = lane.link(v.links, cmp.Or(lane.Lane, found.Lane).String())
	}
	anyQuote := strings.NewReplacer("'", "['‘’‚‛ʼ]", `"`, `["“”„‟]`)
	p.anyWord, _ = regexp.Compile("(?i)" + anyQuote.Replace(strings.Map(textmatch.Straighten, strings.Join(lists.Map(words, regexp.QuoteMeta), "|"))))
	return p, err
}

// find returns the lines, and the words to mark in them.
func (p *searchPage) find(ctx context.Context, v *visit, lines *reads.View) (words []string, answer reads.Answer[reads.Match], err error) {
	if p.Naming = v.parameter("naming"); p.Naming != "" {
		question := reads.LinesNaming{Lane: p.Naming, WrittenBy: p.Choice.Chosen}
		if words, err = question.Names(ctx, lines); err == nil {
			answer, err = askOf(ctx, v, lines, question.Ask)
		}
		p.Words, p.Names = p.Naming, lists.Join(words)
		return lists.First(words, pageSize), answer, err
	}
	words = wordsOf(p.Words)
	if len(words) == 0 {
		return nil, answer, nil
	}
	// The form on the page of results sends lane, even empty, and then it is the lines that are wanted.
	if !v.request.URL.Query().Has("lane") {
		if err := p.goToSubject(ctx, v); err != nil {
			return nil, answer, err
		}
	}
	answer, err = askOf(ctx, v, lines, reads.Search{Words: words, Lane: p.Choice.Chosen}.Ask)
	return words, answer, err
}

// wordsOf splits what was typed, and takes off the quotes that people put around a word or a phrase.
func wordsOf(typed string) []string {
	words, quotes := strings.Fields(strings.Map(textmatch.Straighten, typed)), `"`
	if slices.ContainsFunc(words, func(word string) bool { return word[0] == '\'' }) { // Otherwise a final ' is an apostrophe.
		quotes += "'"
	}
	return lists.Where(lists.Map(words, func(word string) string { return strings.Trim(word, quotes) }), func(word string) bool { return word != "" })
}

// goToSubject returns a redirect if what was pasted has a page of its own.
func (p *searchPage) goToSubject(ctx context.Context, v *visit) error {
	pasted := reads.Unwrap(p.Words)
	if pasted == "" || strings.ContainsFunc(pasted, unicode.IsSpace) {
		return nil
	}
	subject, err := v.view.Identify(ctx, pasted)
	if ambiguous, is := errors.AsType[*reads.Ambiguous](err); fault.KindOf(err) == fault.NotFound || is && ambiguous.Type == reads.RepoSubject {
		return nil
	} else if err != nil {
		return err
	}
	switch {
	case subject.Type == reads.LaneSubject && len(subject.Lanes) == 1:
		return redirect(v.links.Lane(subject.Title()))
	case subject.Type == reads.ObjectSubject:
		// With a dot, it is a place in a file, as in docs/readme.md#3, unless some line has that repository.
		if repo := rules.ParseObject(subject.Name, v.view.Registers).Repo; path.Ext(repo) != "" && !strings.Contains(pasted, "github.com") {
			if seen, err := v.view.HasLineOn(ctx, repo); err != nil || !seen {
				return err
			}
		}
		return redirect(v.links.Object(subject.Name))
	case subject.Type == reads.RepoSubject && strings.Contains(pasted, "/"): // an alias is an ordinary word too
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
