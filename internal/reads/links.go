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

// Linked is an object that an OPENED or a CLOSED line joins to another, and who has it.
type Linked struct {
	// Register is that of the first such line.
	Register *ident.Register  `json:"source,omitzero"`
	Object   string           `json:"object"`
	Verdict  string           `json:"verdict"`
	Troubles finding.Troubles `json:"troubles"`

	parsed rules.Object
}

// linkedTo lists the objects that are one hop from some others, sorted, without their verdicts.
func (v *View) linkedTo(ctx context.Context, keys []string) ([]Linked, error) {
	links, err := v.Rows.JoiningLinks(ctx, keys)
	slices.SortFunc(links, func(a, b record.Link) int {
		return cmp.Or(cmp.Compare(a.RecordID, b.RecordID), cmp.Compare(a.Source, b.Source))
	})
	seen, linked := lists.Set(keys), []Linked{}
	for _, link := range links {
		own := v.Registers.Of(link.Source)
		subject := own.Object(link.Subject)
		if !subject.WellFormed() {
			continue
		}
		named := rules.ParseObject(link.Object, rules.NoAliases) // it has been through them
		named.Key = link.ObjectKey
		for _, object := range []rules.Object{subject, named} {
			if !seen[object.Key] {
				seen[object.Key], linked = true, append(linked, Linked{Register: own, Object: object.Name, parsed: object})
			}
		}
	}
	slices.SortFunc(linked, func(a, b Linked) int { return cmp.Compare(a.key(), b.key()) })
	return linked, err
}

func (l Linked) key() string { return l.parsed.Key }

// eventsAbout has the events on some objects, and those that have one in their payloads, once each and oldest first.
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
	finding.InFileOrder(events)
	return events, err
}

// linking has the events that pass a filter only by an object in their payloads.
func (v *View) linking(ctx context.Context, filter loader.EventFilter) (events []record.Event, err error) {
	loose := filter
	loose.ObjectKey, loose.Repo = "", ""
	switch {
	case filter.ObjectKey != "":
		if !matches(filter.Repo, rules.ParseObject(filter.ObjectKey, v.Registers).Repo) {
			return nil, nil
		}
		events, err = v.Rows.EventsLinkingTo(ctx, []string{filter.ObjectKey})
	case filter.Repo != "":
		events, err = v.Rows.EventsLinkingInto(ctx, filter.Repo)
	}
	return lists.Where(events, func(event record.Event) bool { return loose.Pass(&event) && !filter.Pass(&event) }), err
}

// fillLinks adds what is linked to an object, and the rulings on any of them.
func (c *Card) fillLinks(ctx context.Context, v *View, object rules.Object) (err error) {
	c.Linked, err = v.linkedTo(ctx, []string{object.Key})
	if err != nil {
		return err
	}
	keys := lists.Map(c.Linked, Linked.key)
	rulings, err := v.eventsAbout(ctx, append(slices.Clone(keys), object.Key), rules.AllTime.Since, register.Ruled)
	c.Rulings = v.timelineItems(rulings)
	if err != nil || len(keys) == 0 {
		return err
	}
	holds, err := v.holdsAmong(ctx, keys, nil)
	if err != nil {
		return err
	}
	isLinked := lists.Set(keys)
	holds = lists.Where(holds, func(h *finding.Hold) bool { return isLinked[h.Key()] })
	if err := v.mark(ctx, holds); err != nil {
		return err
	}
	byKey := lists.GroupBy(holds, (*finding.Hold).Key)
	for i := range c.Linked {
		other := &c.Linked[i]
		lines, _, err := v.withLandings(ctx, other.parsed, byKey[other.key()])
		if err == nil {
			other.Troubles, err = v.troublesOf(ctx, other.parsed, lines)
		}
		if err != nil {
			return err
		}
		other.Verdict = finding.VerdictOn(other.parsed, lines, len(v.LeftOut) == 0).Word
	}
	return nil
}
