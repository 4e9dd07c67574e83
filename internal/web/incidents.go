package web

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strings"
	"sync"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
)

// incidentCard is an incident in a list. One that is not Loaded is only its headline, until the script asks for the rest.
type incidentCard struct {
	incident.Incident
	Open, Loaded bool
	// most bounds each of its lists of links, which may be of a crowd.
	most  int
	links links
}

func (v *visit) incidentCard(i incident.Incident) incidentCard {
	return incidentCard{Incident: i, most: 8, links: v.links}
}

// URL is its own page, which cuts nothing.
func (c incidentCard) URL() string { return c.links.To("/incidents/" + c.ID) }

// IsWhole reports whether the card is on that page.
func (c incidentCard) IsWhole() bool { return c.most == noLimit }

func cut[T any](c incidentCard, items []T, total int) firstFew[T] {
	shown := lists.First(items, c.most)
	return firstFew[T]{shown, total, total - len(shown), c.URL()}
}

// These are its lists of links.

func (c incidentCard) FewLanes() firstFew[ident.Lane] { return cut(c, c.Lanes, len(c.Lanes)) }
func (c incidentCard) FewObjects() firstFew[string]   { return cut(c, c.Objects, len(c.Objects)) }
func (c incidentCard) FewLines() firstFew[ident.Line] { return cut(c, c.Lines, len(c.Lines)) }
func (c incidentCard) FewFreezes() firstFew[*finding.Freeze] {
	return cut(c, c.FrozenBy.First(c.most), c.FrozenBy.Len())
}
func (c incidentCard) FewBlocked() firstFew[incident.Waiter] {
	return cut(c, c.Blocks.First(c.most), c.Blocks.Len())
}

// incidentCards has one for each of the first few, and for each that the reader has unfolded, wherever that has moved to.
func (v *visit) incidentCards(id string, all []incident.Incident, limit int) firstFew[incidentCard] {
	const open, loaded = 12, 25
	unfolded, first := lists.Set(strings.Fields(v.request.Header.Get(unfoldedHeader))), few(v, id, all, limit)
	cards := firstFew[incidentCard]{Total: len(all), Rest: first.Rest}
	for n, i := range all {
		if n < len(first.Items) || unfolded[i.ID] {
			card := v.incidentCard(i)
			card.Open, card.Loaded = n < open, n < loaded || unfolded[i.ID]
			cards.Items = append(cards.Items, card)
		}
	}
	cards.More = len(all) - len(cards.Items)
	return cards
}

const noLimit = math.MaxInt

// countOrQuote matches the count at the end of a list of names, and the register's own words, in which such a count is none.
var countOrQuote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`".*"|\band \d+ more\b`) })

// Headline is the summary, in which a count of the lanes or objects that it leaves out leads to the page that lists them.
func (c incidentCard) Headline() (parts []link) {
	summary, end := clip(c.Summary, longestText), 0
	for _, found := range countOrQuote().FindAllStringIndex(summary, -1) {
		if summary[found[0]] != '"' && !c.IsWhole() {
			parts = append(parts, link{Text: summary[end:found[0]]}, link{summary[found[0]:found[1]], c.URL()})
			end = found[1]
		}
	}
	return append(parts, link{Text: summary[end:]})
}

// overError says that an incident which a page was showing is no longer open.
type overError struct {
	Sentence string
	// Next leads to the incident that it has become, if there is one.
	Next link
}

func (e *overError) Error() string { return e.Sentence }

// loadIncident has an open page ask for its next version with the parameter "was", which marks what the incident is about.
// The page can then tell an incident that has ended, or become another, from an id that never was one.
func loadIncident(ctx context.Context, v *visit) (incidentCard, error) {
	answer, err := ask(ctx, v, reads.Incidents{ID: cmp.Or(v.name(), " ")}.Ask)
	if err != nil {
		return incidentCard{}, err
	}
	if len(answer.Items) == 0 {
		return incidentCard{}, whyNotOpen(ctx, v)
	}
	found, mark := answer.Items[0], "open"
	if len(found.Subjects) > 0 {
		mark = found.Subjects[0].Mark()
	}
	v.refresh = v.links.To("/incidents/"+found.ID, "was", mark)
	return incidentCard{found, true, true, noLimit, v.links}, nil
}

func whyNotOpen(ctx context.Context, v *visit) error {
	if v.parameter("was") == "" {
		return fault.NotFound.Errorf("no open incident has that id; if one had it, it is over. The overview has those that are open")
	}
	successor, err := v.view.Successor(ctx, v.parameter("was"))
	over := &overError{"This incident is over", link{"See the open incidents", v.links.To("/")}}
	switch {
	case err != nil:
		return err
	case successor != nil:
		over = &overError{"This incident has become another", link{successor.Summary, v.incidentCard(*successor).URL()}}
	case v.inDoubt:
		over.Sentence = "This incident is no longer listed, but not everything could be read, so it may not be over"
	}
	return fault.NotFound.Errorf("%w", over)
}
