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
	// Naming is the lane whose present and former names are searched for, or empty in a search for words. Names lists
	// the first few of those names.
	Naming string
	Names  string
	Choice dropDown
	Only   registerFilter
	// Sessions lists the lanes that the search text could mean, as a lane's name or as the start of a session id, if
	// there are several.
	Sessions []ident.Lane
	Matches  paged[searchMatch]
	// anyWord matches any of the search words, for highlighting. It is nil if the words are not valid UTF-8.
	anyWord *regexp.Regexp
}

type searchMatch struct {
	reads.Match
	LaneLink link
}

func loadSearch(ctx context.Context, v *visit) (p searchPage, _ error) {
	view, only, err := v.viewLimitedToRegister(v.parameter("lane"))
	if err != nil {
		return p, err
	}
	roster, err := v.loadLaneLookup(ctx)
	p.Words, p.Choice, p.Only = v.parameter("q"), v.newDropDown("lane", "Lane", "Any lane", roster.names(only)), v.newRegisterFilter(only)
	if err != nil {
		return p, err
	}
	words, answer, err := p.findMatches(ctx, v, view)
	matches := make([]searchMatch, len(answer.Items))
	for i, found := range answer.Items {
		matches[i].Match = found
	}
	p.Matches = paginate(v, matches)
	for i, found := range p.Matches.Items {
		lane := roster.find(found.Register, found.Lane.Name)
		p.Matches.Items[i].LaneLink = lane.link(v.links, cmp.Or(lane.Lane, found.Lane).String())
	}
	anyQuote := strings.NewReplacer("'", "['‘’‚‛ʼ]", `"`, `["“”„‟]`)
	p.anyWord, _ = regexp.Compile("(?i)" + anyQuote.Replace(strings.Map(textmatch.StraightenQuote, strings.Join(lists.Map(words, regexp.QuoteMeta), "|"))))
	return p, err
}

// findMatches runs the search. It returns the words to highlight, and the matching lines.
func (p *searchPage) findMatches(ctx context.Context, v *visit, view *reads.View) (words []string, answer reads.Answer[reads.Match], err error) {
	if p.Naming = v.parameter("naming"); p.Naming != "" {
		question := reads.LinesNaming{Lane: p.Naming, WrittenBy: p.Choice.Chosen}
		if words, err = question.Names(ctx, view); err == nil {
			answer, err = askView(ctx, v, view, question.Ask)
		}
		p.Words, p.Names = p.Naming, lists.Join(words)
		return lists.First(words, pageSize), answer, err
	}
	words = searchWords(p.Words)
	if len(words) == 0 {
		return nil, answer, nil
	}
	// The form on the results page always sends the parameter "lane", even if it is empty. A reader who uses that form
	// wants the matching lines, and not a redirect.
	if !v.request.URL.Query().Has("lane") {
		if err := p.redirectToSubject(ctx, v); err != nil {
			return nil, answer, err
		}
	}
	answer, err = askView(ctx, v, view, reads.Search{Words: words, Lane: p.Choice.Chosen}.Ask)
	return words, answer, err
}

// searchWords splits the typed text into words, and removes the quotes that people put around a word or a phrase.
func searchWords(typed string) []string {
	words, quotes := strings.Fields(strings.Map(textmatch.StraightenQuote, typed)), `"`
	// Single quotes are removed only if some word starts with one, as in 'slow query'. Otherwise a final ' is an
	// apostrophe, as in lanes'.
	if slices.ContainsFunc(words, func(word string) bool { return word[0] == '\'' }) {
		quotes += "'"
	}
	return lists.Where(lists.Map(words, func(word string) string { return strings.Trim(word, quotes) }), func(word string) bool { return word != "" })
}

// redirectToSubject returns a redirectError if the search text names a lane, an object or a repository that has a page.
// If the text fits several lanes, it lists them in p.Sessions.
func (p *searchPage) redirectToSubject(ctx context.Context, v *visit) error {
	pasted := reads.ExtractPastedName(p.Words)
	if pasted == "" || strings.ContainsFunc(pasted, unicode.IsSpace) {
		return nil
	}
	subject, err := v.view.IdentifySubject(ctx, pasted)
	if ambiguous, is := errors.AsType[*reads.AmbiguousNameError](err); fault.KindOf(err) == fault.NotFound || is && ambiguous.Type == reads.RepoSubject {
		return nil
	} else if err != nil {
		return err
	}
	switch {
	case subject.Type == reads.LaneSubject && len(subject.Lanes) == 1:
		return redirectError(v.links.Lane(subject.Title()))
	case subject.Type == reads.ObjectSubject:
		// A name with a file extension, such as docs/readme.md#3, is taken for a place in a file, unless some line
		// mentions a repository of that name.
		if repo := rules.ParseObject(subject.Name, v.view.Registers).Repo; path.Ext(repo) != "" && !strings.Contains(pasted, "github.com") {
			if seen, err := v.view.HasEventInRepo(ctx, repo); err != nil || !seen {
				return err
			}
		}
		return redirectError(v.links.Object(subject.Name))
	// A repository's name must have a slash here, since a bare alias may also be an ordinary word to search for.
	case subject.Type == reads.RepoSubject && strings.Contains(pasted, "/"):
		return redirectError(v.links.Repo(subject.Name))
	}
	p.Sessions = subject.Lanes
	return nil
}

// Excerpt returns the part of a line around its first match, in pieces, with the search words marked.
func (p searchPage) Excerpt(line string) (all []textPiece) {
	const bytesBefore = 600
	if p.anyWord == nil {
		return []textPiece{{Text: clipText(line, maxShownTextBytes)}}
	}
	if first := p.anyWord.FindStringIndex(line); first != nil && first[0] > 2*bytesBefore {
		line = "…" + strings.ToValidUTF8(line[first[0]-bytesBefore:], "")
	}
	line, end := clipText(line, maxShownTextBytes), 0
	for _, found := range p.anyWord.FindAllStringIndex(line, 50) {
		all = append(all, textPiece{Text: line[end:found[0]]}, textPiece{line[found[0]:found[1]], true})
		end = found[1]
	}
	return append(all, textPiece{Text: line[end:]})
}
