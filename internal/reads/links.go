package reads

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Linked is an object that an OPENED or a CLOSED line joins to another, and who has it.
type Linked struct {
	From
	Object  string `json:"object"`
	Verdict string `json:"verdict"`
}

// linkedTo lists the objects that are one hop from some others, sorted.
func (v *View) linkedTo(ctx context.Context, keys []string) ([]rules.Object, error) {
	links, err := v.rows.JoiningLinks(ctx, keys)
	slices.SortFunc(links, func(a, b record.Link) int { return cmp.Compare(a.RecordID, b.RecordID) })
	seen := map[string]bool{}
	for _, key := range keys {
		seen[key] = true
	}
	var linked []rules.Object
	for _, link := range links {
		subject := v.parseObject(link.Subject)
		if !subject.WellFormed() {
			continue
		}
		named := rules.ParseObject(link.Object, rules.NoAliases) // it has been through them
		named.Key = link.ObjectKey
		for _, object := range []rules.Object{subject, named} {
			if !seen[object.Key] {
				seen[object.Key], linked = true, append(linked, object)
			}
		}
	}
	slices.SortFunc(linked, func(a, b rules.Object) int { return cmp.Compare(a.Key, b.Key) })
	return linked, err
}

func keysOf(objects []rules.Object) []string {
	return lists.Distinct(objects, func(object rules.Object) string { return object.Key })
}

// eventsAbout has the events on some objects, and those that have one in their payloads, once each and oldest first.
func (v *View) eventsAbout(ctx context.Context, keys []string, since int64, verbs ...string) ([]record.Event, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	events, err := v.rows.EventsOn(ctx, keys, since, verbs)
	if err != nil {
		return nil, err
	}
	linking, err := v.rows.EventsLinkingTo(ctx, keys)
	filter := rules.EventFilter{Window: rules.Window{Since: since, Until: rules.AllTime.Until}, Verbs: verbs}
	events = filter.Latest(append(events, lists.Where(linking, func(event record.Event) bool { return filter.Pass(&event) })...))
	events = slices.CompactFunc(events, func(a, b record.Event) bool { return a.RecordID == b.RecordID })
	rules.InFileOrder(events)
	return events, err
}

// linking has the events that pass a filter only by an object in their payloads.
func (v *View) linking(ctx context.Context, filter rules.EventFilter) (events []record.Event, err error) {
	loose := filter
	loose.ObjectKey, loose.Repo = "", ""
	switch {
	case filter.ObjectKey != "":
		if !matches(filter.Repo, v.parseObject(filter.ObjectKey).Repo) {
			return nil, nil
		}
		events, err = v.rows.EventsLinkingTo(ctx, []string{filter.ObjectKey})
	case filter.Repo != "":
		events, err = v.rows.EventsLinkingInto(ctx, filter.Repo)
	}
	return lists.Where(events, func(event record.Event) bool { return loose.Pass(&event) && !filter.Pass(&event) }), err
}

// fillLinks adds what is linked to an object, and the rulings on any of them.
func (c *Card) fillLinks(ctx context.Context, v *View, object rules.Object) error {
	linked, err := v.linkedTo(ctx, []string{object.Key})
	if err != nil {
		return err
	}
	rulings, err := v.eventsAbout(ctx, append(keysOf(linked), object.Key), rules.AllTime.Since, register.Ruled)
	c.Rulings = timelineItems(rulings)
	if err != nil || len(linked) == 0 {
		return err
	}
	positions, err := v.positionsAmong(ctx, keysOf(linked), nil)
	if err != nil {
		return err
	}
	byKey := lists.GroupBy(positions, func(h Hold) string { return h.object.Key })
	for _, other := range linked {
		who := Answer[Hold]{Items: byKey[other.Key]}
		if err := v.addLandings(ctx, other, &who); err != nil {
			return err
		}
		c.Linked = append(c.Linked, Linked{Object: other.Name, Verdict: verdictOn(other, who.Items).Word})
	}
	return nil
}
