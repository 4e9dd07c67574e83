package direct

import (
	"context"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// linkSummary has every link, and the events that they come from.
type linkSummary struct {
	links  []record.Link
	events map[string]record.Event // by id
}

func (r *Rows) linksWhere(pass func(*record.Link) bool) ([]record.Link, error) {
	if r.links == nil {
		s := &linkSummary{events: map[string]record.Event{}}
		err := r.deriveLogs(rules.Want{Events: true, Links: true}, everyLane, s.add, nothingMore)
		if err != nil {
			return nil, err
		}
		r.links = s
	}
	var links []record.Link
	for i := range r.links.links {
		if pass(&r.links.links[i]) {
			links = append(links, r.links.links[i])
		}
	}
	return record.From(r.source, links), nil
}

func (s *linkSummary) add(rows record.Set) {
	linking := map[string]bool{}
	for _, link := range rows.Links {
		linking[link.EventID] = true
	}
	for _, event := range rows.Events {
		if linking[event.RecordID] {
			s.events[event.RecordID] = event
		}
	}
	s.links = append(s.links, rows.Links...)
}

func (r *Rows) eventsLinking(pass func(*record.Link) bool) ([]record.Event, error) {
	links, err := r.linksWhere(pass)
	var events []record.Event
	for i, link := range links {
		if i == 0 || link.EventID != links[i-1].EventID {
			events = append(events, r.links.events[link.EventID])
		}
	}
	return events, err
}

// JoiningLinks has the links that join these objects to others.
func (r *Rows) JoiningLinks(_ context.Context, keys []string) ([]record.Link, error) {
	wanted := lists.Set(keys)
	return r.linksWhere(func(link *record.Link) bool {
		return rules.Joins(link.Verb) && (wanted[link.SubjectKey] || wanted[link.ObjectKey])
	})
}

// EventsLinkingTo has the events that have one of these objects in their payloads.
func (r *Rows) EventsLinkingTo(_ context.Context, keys []string) ([]record.Event, error) {
	wanted := lists.Set(keys)
	return r.eventsLinking(func(link *record.Link) bool { return wanted[link.ObjectKey] })
}

// EventsLinkingInto has the events elsewhere that have an object of a repository in their payloads.
func (r *Rows) EventsLinkingInto(_ context.Context, repo string) ([]record.Event, error) {
	return r.eventsLinking(func(link *record.Link) bool { return link.OtherRepo != 0 && link.Repo == repo })
}

// OpeningLinks has the links from the OPENED lines on some objects.
func (r *Rows) OpeningLinks(_ context.Context, keys []string) ([]loader.OpeningLink, error) {
	wanted := lists.Set(keys)
	links, err := r.linksWhere(func(link *record.Link) bool { return link.Verb == register.Opened && wanted[link.SubjectKey] })
	return lists.Map(links, func(link record.Link) loader.OpeningLink {
		return loader.OpeningLink{Source: r.source, Lane: link.Lane, SubjectKey: link.SubjectKey, ObjectKey: link.ObjectKey}
	}), err
}
