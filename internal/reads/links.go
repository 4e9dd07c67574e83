package reads

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Linked is an object that an OPENED or a CLOSED line links to another, as an issue is linked to its pull request.
// Verdict says whether anybody holds the linked object.
type Linked struct {
	// Register is the register of the first line that makes the link.
	Register *ident.Register  `json:"source,omitzero"`
	Object   string           `json:"object"`
	Verdict  string           `json:"verdict"`
	Troubles finding.Troubles `json:"troubles"`

	parsedObject rules.Object
}

// linkedObjects returns the objects that an OPENED or CLOSED line links directly to an object with one of the given
// keys, sorted by key. It leaves their verdicts and troubles unset.
func (v *View) linkedObjects(ctx context.Context, keys []string) ([]Linked, error) {
	links, err := v.Rows.JoiningLinks(ctx, keys)
	slices.SortFunc(links, func(a, b record.Link) int {
		return cmp.Or(cmp.Compare(a.RecordID, b.RecordID), cmp.Compare(a.Source, b.Source))
	})
	seen, linked := lists.Set(keys), []Linked{}
	for _, link := range links {
		reg := v.Registers.Of(link.Source)
		subject := reg.Object(link.Subject)
		if !subject.WellFormed() {
			continue
		}
		// The aliases were already applied to the linked object when its row was derived.
		inPayload := rules.ParseObject(link.Object, rules.NoAliases)
		inPayload.Key = link.ObjectKey
		for _, object := range []rules.Object{subject, inPayload} {
			if !seen[object.Key] {
				seen[object.Key], linked = true, append(linked, Linked{Register: reg, Object: object.Name, parsedObject: object})
			}
		}
	}
	slices.SortFunc(linked, func(a, b Linked) int { return cmp.Compare(a.objectKey(), b.objectKey()) })
	return linked, err
}

func (l Linked) objectKey() string { return l.parsedObject.Key }

// eventsAbout returns the events that are on one of the given objects or name one in their payloads, from the Unix time
// since onwards. Each event comes once, oldest first, except that the events of one file keep that file's order.
func (v *View) eventsAbout(ctx context.Context, keys []string, since int64, verbs ...string) ([]record.Event, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	events, err := v.Rows.EventsOn(ctx, keys, since, verbs)
	if err != nil {
		return nil, err
	}
	linking, err := v.Rows.EventsLinkingTo(ctx, keys)
	filter := loader.EventFilter{Window: rules.Window{Since: since, Until: rules.AllTime.Until}, Verbs: verbs}
	events = filter.Latest(append(events, lists.Where(linking, func(event record.Event) bool { return filter.Pass(&event) })...))
	events = slices.CompactFunc(events, func(a, b record.Event) bool { return a.RecordID == b.RecordID && a.Source == b.Source })
	finding.RestoreFileOrder(events)
	return events, err
}

// eventsMatchingByPayload returns the events that match a filter's object or repository only through an object in their
// payloads, and that pass the rest of the filter.
func (v *View) eventsMatchingByPayload(ctx context.Context, filter loader.EventFilter) (events []record.Event, err error) {
	anyObject := filter
	anyObject.ObjectKey, anyObject.Repo = "", ""
	switch {
	case filter.ObjectKey != "":
		if !matchesFilter(filter.Repo, rules.ParseObject(filter.ObjectKey, v.Registers).Repo) {
			return nil, nil
		}
		events, err = v.Rows.EventsLinkingTo(ctx, []string{filter.ObjectKey})
	case filter.Repo != "":
		events, err = v.Rows.EventsLinkingInto(ctx, filter.Repo)
	}
	return lists.Where(events, func(event record.Event) bool { return anyObject.Pass(&event) && !filter.Pass(&event) }), err
}

// fillLinks adds to an object's card the linked objects with their verdicts, and the rulings on the object or on any
// linked object.
func (c *Card) fillLinks(ctx context.Context, v *View, object rules.Object) (err error) {
	c.Linked, err = v.linkedObjects(ctx, []string{object.Key})
	if err != nil {
		return err
	}
	keys := lists.Map(c.Linked, Linked.objectKey)
	rulings, err := v.eventsAbout(ctx, append(slices.Clone(keys), object.Key), rules.AllTime.Since, register.Ruled)
	c.Rulings = v.timelineItems(rulings)
	if err != nil || len(keys) == 0 {
		return err
	}
	holds, err := v.openHoldsOn(ctx, keys, nil)
	if err != nil {
		return err
	}
	isLinked := lists.Set(keys)
	holds = lists.Where(holds, func(h *finding.Hold) bool { return isLinked[h.Key()] })
	if err := v.markLeftovers(ctx, holds); err != nil {
		return err
	}
	byKey := lists.GroupBy(holds, (*finding.Hold).Key)
	for i := range c.Linked {
		other := &c.Linked[i]
		lines, _, err := v.withLandings(ctx, other.parsedObject, byKey[other.objectKey()])
		if err == nil {
			other.Troubles, err = v.troublesOf(ctx, other.parsedObject, lines)
		}
		if err != nil {
			return err
		}
		other.Verdict = finding.VerdictOn(other.parsedObject, lines, len(v.LeftOut) == 0).Word
	}
	return nil
}
