package web

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strings"
	"sync"

	"lanes-index/internal/fault"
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

func cut[T any](c incidentCard, items []T, total int) firstFew[T] {
	shown := lists.First(items, c.most)
	return firstFew[T]{shown, total, total - len(shown), c.URL()}
}

// These four are its lists of links.

func (c incidentCard) FewLanes() firstFew[ident.Lane] { return cut(c, c.Lanes, len(c.Lanes)) }
func (c incidentCard) FewObjects() firstFew[string]   { return cut(c, c.Objects, len(c.Objects)) }
func (c incidentCard) FewLines() firstFew[ident.Line] { return cut(c, c.Lines, len(c.Lines)) }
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

var andMore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\band \d+ more\b`) })

// counted makes a link of each "and 3 more" in one of an incident's sentences.
func counted(card incidentCard, sentence string) (parts []link) {
	sentence, end := clip(sentence, longestText), 0
	if strings.Contains(sentence, " more") && card.most != noLimit {
		for _, found := range andMore().FindAllStringIndex(sentence, -1) {
			parts = append(parts, link{Text: sentence[end:found[0]]}, link{sentence[found[0]:found[1]], card.URL()})
			end = found[1]
		}
	}
	return append(parts, link{Text: sentence[end:]})
}

func loadIncident(ctx context.Context, v *visit) (incidentCard, error) {
	answer, err := reads.Incidents{ID: cmp.Or(v.name(), " ")}.Ask(ctx, v.view.View)
	if err != nil {
		return incidentCard{}, err
	}
	if len(answer.Items) == 0 {
		return incidentCard{}, fault.NotFound.Errorf("no open incident has that id, so it has ended; the overview has those that are open")
	}
	return incidentCard{answer.Items[0], true, true, noLimit, v.links}, nil
}
