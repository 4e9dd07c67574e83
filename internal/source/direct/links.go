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

// mentions holds what the register says of a set of objects. links has each link from or to one of them, where a link
// is a line on one object that names another. events has the events on the objects, and those that made the links.
type mentions struct {
	keys   map[string]bool
	events []record.Event
	links  []record.Link
}

// mentionsOf returns the mentions of at least the objects with these keys. It caches the result, because a question
// usually asks several things about the same objects.
func (r *Rows) mentionsOf(keys []string) (*mentions, error) {
	if r.mentions != nil && !slices.ContainsFunc(keys, func(key string) bool { return !r.mentions.keys[key] }) {
		return r.mentions, nil
	}
	found := &mentions{keys: lists.Set(keys)}
	err := r.findEvents(eventSearch{WantedRows: rules.WantedRows{Events: true, Links: true}, objects: sieveOfObjects(keys)}, func(rows record.Set) {
		links := lists.Where(rows.Links, func(link record.Link) bool { return found.keys[link.SubjectKey] || found.keys[link.ObjectKey] })
		linkingEventIDs := lists.Set(lists.Map(links, eventIDOf))
		found.links = append(found.links, record.WithSource(r.source, links)...)
		found.events = append(found.events, lists.Where(rows.Events, func(event record.Event) bool {
			return event.ObjectKey != nil && found.keys[*event.ObjectKey] || linkingEventIDs[event.RecordID]
		})...)
	})
	if err == nil {
		r.mentions = found
	}
	return found, err
}

func eventIDOf(link record.Link) string { return link.EventID }

// eventsWithLinks returns the events that any of the links belongs to.
func eventsWithLinks(links []record.Link, events []record.Event) []record.Event {
	linkingEventIDs := lists.Set(lists.Map(links, eventIDOf))
	return lists.Where(events, func(event record.Event) bool { return linkingEventIDs[event.RecordID] })
}

// JoiningLinks returns the links that OPENED and CLOSED lines make, as in OPENED o/r#3 ← o/r#2, where the object at
// either end has one of these keys.
func (r *Rows) JoiningLinks(_ context.Context, keys []string) ([]record.Link, error) {
	m, err := r.mentionsOf(keys)
	isWanted := lists.Set(keys)
	return lists.Where(m.links, func(link record.Link) bool {
		return rules.LinksBothWays(link.Verb) && (isWanted[link.SubjectKey] || isWanted[link.ObjectKey])
	}), err
}

// OpeningLinks returns what the OPENED lines on the objects with these keys link to. For example, OPENED o/r#3 ← o/r#2
// links o/r#3 to o/r#2.
func (r *Rows) OpeningLinks(_ context.Context, keys []string) ([]loader.OpeningLink, error) {
	m, err := r.mentionsOf(keys)
	isWanted := lists.Set(keys)
	links := lists.Where(m.links, func(link record.Link) bool { return link.Verb == register.Opened && isWanted[link.SubjectKey] })
	return lists.Map(links, func(link record.Link) loader.OpeningLink {
		return loader.OpeningLink{Source: r.source, Lane: link.Lane, SubjectKey: link.SubjectKey, ObjectKey: link.ObjectKey}
	}), err
}

// EventsLinkingTo returns the events whose payloads name an object with one of these keys.
func (r *Rows) EventsLinkingTo(_ context.Context, keys []string) ([]record.Event, error) {
	m, err := r.mentionsOf(keys)
	isWanted := lists.Set(keys)
	return eventsWithLinks(lists.Where(m.links, func(link record.Link) bool { return isWanted[link.ObjectKey] }), m.events), err
}

// EventsLinkingInto returns the events outside a repository whose payloads name an object in that repository.
func (r *Rows) EventsLinkingInto(_ context.Context, repo string) (events []record.Event, _ error) {
	err := r.deriveLogs(deriveRequest{WantedRows: rules.WantedRows{Events: true, Links: true}}, everyLane, func(rows record.Set) {
		if into := lists.Where(rows.Links, func(link record.Link) bool { return link.OtherRepo != 0 && link.Repo == repo }); len(into) > 0 {
			events = append(events, eventsWithLinks(into, rows.Events)...)
		}
	}, doNothing)
	return events, err
}
