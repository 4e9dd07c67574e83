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

// incidentCard is an incident as a page shows it: a headline that unfolds to show the details. Open means that the card
// starts unfolded. If Loaded is false, the page has only the headline, and its script fetches the details later.
type incidentCard struct {
	incident.Incident
	Open, Loaded bool
	// maxLinks limits each of the card's lists of links, since an incident can involve very many lanes or objects.
	maxLinks int
	links    links
}

func (v *visit) incidentCard(i incident.Incident) incidentCard {
	return incidentCard{Incident: i, maxLinks: 8, links: v.links}
}

// URL returns the address of the incident's own page, where no list is cut short.
func (c incidentCard) URL() string { return c.links.To("/incidents/" + c.ID) }

// IsWhole reports whether the card is on the incident's own page, and so shows every list in full.
func (c incidentCard) IsWhole() bool { return c.maxLinks == noLimit }

// cutToFitCard keeps the first items of one of a card's lists, and links to the incident's page for the rest.
func cutToFitCard[T any](c incidentCard, items []T, total int) firstFew[T] {
	shown := lists.First(items, c.maxLinks)
	return firstFew[T]{shown, total, total - len(shown), c.URL()}
}

// These methods return the card's lists of links, each cut to fit the card.

func (c incidentCard) FewLanes() firstFew[ident.Lane] { return cutToFitCard(c, c.Lanes, len(c.Lanes)) }
func (c incidentCard) FewObjects() firstFew[string] {
	return cutToFitCard(c, c.Objects, len(c.Objects))
}
func (c incidentCard) FewLines() firstFew[ident.Line] { return cutToFitCard(c, c.Lines, len(c.Lines)) }
func (c incidentCard) FewFreezes() firstFew[*finding.Freeze] {
	return cutToFitCard(c, c.FrozenBy.First(c.maxLinks), c.FrozenBy.Len())
}
func (c incidentCard) FewBlocked() firstFew[incident.Waiter] {
	return cutToFitCard(c, c.Blocks.First(c.maxLinks), c.Blocks.Len())
}

// incidentCards returns cards for the first limit incidents. It adds a card for any later incident that the reader has
// unfolded, so that the card does not vanish when it moves down the list.
func (v *visit) incidentCards(sectionID string, all []incident.Incident, limit int) firstFew[incidentCard] {
	const maxUnfolded, maxLoaded = 12, 25
	unfolded, first := lists.Set(strings.Fields(v.request.Header.Get(unfoldedIncidentsHeader))), takeFirstFew(v, sectionID, all, limit)
	cards := firstFew[incidentCard]{Total: len(all), Rest: first.Rest}
	for n, i := range all {
		if n < len(first.Items) || unfolded[i.ID] {
			card := v.incidentCard(i)
			card.Open, card.Loaded = n < maxUnfolded, n < maxLoaded || unfolded[i.ID]
			cards.Items = append(cards.Items, card)
		}
	}
	cards.More = len(all) - len(cards.Items)
	return cards
}

const noLimit = math.MaxInt

// andMoreOrQuotePattern matches the "and N more" that ends a list of names in an incident's summary. It also matches
// any text in double quotes, so that Headline can skip an "and 3 more" that is merely quoted from the register.
var andMoreOrQuotePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`".*"|\band \d+ more\b`) })

// Headline returns the incident's summary in parts. Each "and N more" becomes a link to the incident's page, which
// lists the lanes or objects that were left out.
func (c incidentCard) Headline() (parts []link) {
	summary, end := clipText(c.Summary, maxShownTextBytes), 0
	for _, found := range andMoreOrQuotePattern().FindAllStringIndex(summary, -1) {
		if summary[found[0]] != '"' && !c.IsWhole() {
			parts = append(parts, link{Text: summary[end:found[0]]}, link{summary[found[0]:found[1]], c.URL()})
			end = found[1]
		}
	}
	return append(parts, link{Text: summary[end:]})
}

// incidentOverError says that the incident which a page was showing is no longer open.
type incidentOverError struct {
	Sentence string
	// Next links to the incident that replaced this one, or to the overview if none did.
	Next link
}

func (e *incidentOverError) Error() string { return e.Sentence }

// loadIncident loads the page of one incident. The page's refresh URL gets the parameter "was", a hash of what the
// incident is about. If the id later goes missing, that parameter tells an incident that has ended or been replaced
// from an id that never existed.
func loadIncident(ctx context.Context, v *visit) (incidentCard, error) {
	answer, err := ask(ctx, v, reads.Incidents{ID: cmp.Or(v.subjectName(), " ")}.Ask)
	if err != nil {
		return incidentCard{}, err
	}
	if len(answer.Items) == 0 {
		return incidentCard{}, explainMissingIncident(ctx, v)
	}
	found, fingerprint := answer.Items[0], "open"
	if len(found.Subjects) > 0 {
		fingerprint = found.Subjects[0].ShortHash()
	}
	v.refreshURL = v.links.To("/incidents/"+found.ID, "was", fingerprint)
	return incidentCard{found, true, true, noLimit, v.links}, nil
}

// explainMissingIncident returns the error for an id that no open incident has. If the page was showing that incident,
// the error says whether it is over or has been replaced.
func explainMissingIncident(ctx context.Context, v *visit) error {
	if v.parameter("was") == "" {
		return fault.NotFound.Errorf("no open incident has that id; if one had it, it is over. The overview has those that are open")
	}
	successor, err := v.view.SuccessorIncident(ctx, v.parameter("was"))
	over := &incidentOverError{"This incident is over", link{"See the open incidents", v.links.To("/")}}
	switch {
	case err != nil:
		return err
	case successor != nil:
		over = &incidentOverError{"This incident has become another", link{successor.Summary, v.incidentCard(*successor).URL()}}
	case v.inDoubt:
		over.Sentence = "This incident is no longer listed, but not everything could be read, so it may not be over"
	}
	return fault.NotFound.Errorf("%w", over)
}
