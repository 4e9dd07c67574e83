package direct

import (
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// mentions has the links from and to some objects, and the events that are on one or have such a link.
type mentions struct {
	keys   map[string]bool
	events []record.Event
	links  []record.Link
}

// mentionsOf keeps what it finds, since a question goes on to ask more of the same objects.
func (r *Rows) mentionsOf(keys []string) (*mentions, error) {
	if r.mentions != nil && !slices.ContainsFunc(keys, func(key string) bool { return !r.mentions.keys[key] }) {
		return r.mentions, nil
	}
	m := &mentions{keys: lists.Set(keys)}
	err := r.find(search{WantedRows: rules.WantedRows{Events: true, Links: true}, objects: sieveOfObjects(keys)}, func(rows record.Set) {
		links := lists.Where(rows.Links, func(link record.Link) bool { return m.keys[link.SubjectKey] || m.keys[link.ObjectKey] })
		linking := lists.Set(lists.Map(links, eventOf))
		m.links = append(m.links, record.From(r.source, links)...)
		m.events = append(m.events, lists.Where(rows.Events, func(event record.Event) bool {
			return event.ObjectKey != nil && m.keys[*event.ObjectKey] || linking[event.RecordID]
		})...)
	})
	if err == nil {
		r.mentions = m
	}
	return m, err
}

func eventOf(link record.Link) string { return link.EventID }

// eventsWith keeps the events that have one of some links.
func eventsWith(links []record.Link, events []record.Event) []record.Event {
	linking := lists.Set(lists.Map(links, eventOf))
	return lists.Where(events, func(event record.Event) bool { return linking[event.RecordID] })
}

// JoiningLinks has the links that join these objects to others.
func (r *Rows) JoiningLinks(_ context.Context, keys []string) ([]record.Link, error) {
	m, err := r.mentionsOf(keys)
	isWanted := lists.Set(keys)
	return lists.Where(m.links, func(link record.Link) bool {
		return rules.LinksBothWays(link.Verb) && (isWanted[link.SubjectKey] || isWanted[link.ObjectKey])
	}), err
}

// OpeningLinks has the links from the OPENED lines on some objects.
func (r *Rows) OpeningLinks(_ context.Context, keys []string) ([]loader.OpeningLink, error) {
	m, err := r.mentionsOf(keys)
	isWanted := lists.Set(keys)
	links := lists.Where(m.links, func(link record.Link) bool { return link.Verb == register.Opened && isWanted[link.SubjectKey] })
	return lists.Map(links, func(link record.Link) loader.OpeningLink {
		return loader.OpeningLink{Source: r.source, Lane: link.Lane, SubjectKey: link.SubjectKey, ObjectKey: link.ObjectKey}
	}), err
}

// EventsLinkingTo has the events that have one of these objects in their payloads.
func (r *Rows) EventsLinkingTo(_ context.Context, keys []string) ([]record.Event, error) {
	m, err := r.mentionsOf(keys)
	isWanted := lists.Set(keys)
	return eventsWith(lists.Where(m.links, func(link record.Link) bool { return isWanted[link.ObjectKey] }), m.events), err
}

// EventsLinkingInto has the events elsewhere that have an object of a repository in their payloads.
func (r *Rows) EventsLinkingInto(_ context.Context, repo string) (events []record.Event, _ error) {
	err := r.deriveLogs(wanted{WantedRows: rules.WantedRows{Events: true, Links: true}}, everyLane, func(rows record.Set) {
		if into := lists.Where(rows.Links, func(link record.Link) bool { return link.OtherRepo != 0 && link.Repo == repo }); len(into) > 0 {
			events = append(events, eventsWith(into, rows.Events)...)
		}
	}, nothingMore)
	return events, err
}
