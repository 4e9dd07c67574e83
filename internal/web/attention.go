package web

import (
	"context"
	"slices"

	"lanes-index/internal/reads"
)

// findingGroup is one kind of thing that needs attention.
type findingGroup struct {
	Kind reads.Kind
	caption
	Items []reads.Finding
}

type caption struct{ Title, Meaning string }

var captions = map[reads.Kind]caption{
	reads.Collision:       {"Collisions", "Several lanes have one object"},
	reads.LandingInFreeze: {"Landings in a freeze", "Another lane has frozen that main"},
	reads.StaleLanding:    {"Stale landings", "Begun long ago, and not landed"},
	reads.StaleClaim:      {"Stale claims", "Claimed long ago, with no pull request"},
	reads.EndedHolder:     {"Ended holders", "The lane has ended, and still holds"},
	reads.SilentHolder:    {"Silent holders", "The lane holds, and has gone quiet"},
	reads.Freeze:          {"Freezes", "A lane is holding a repository's main"},
	reads.QueuedFreeze:    {"Queued freezes", "Waiting behind another lane's freeze"},
	reads.Unreadable:      {"Unreadable lines", "Lines that no tool acts on"},
}

func groupOf(kind reads.Kind, all []reads.Finding) findingGroup {
	return findingGroup{kind, captions[kind], slices.DeleteFunc(slices.Clone(all), func(c reads.Finding) bool { return c.Kind != kind })}
}

// Top is as many as the overview has room for.
func (g findingGroup) Top() []reads.Finding { return g.Items[:min(len(g.Items), 4)] }

type attentionPage struct {
	findingGroup
	List paged[reads.Finding]
	// InDoubt is that of the visit.
	InDoubt   bool
	Elsewhere []reads.Note
}

func loadAttention(ctx context.Context, v *visit) (attentionPage, error) {
	kind := reads.Kind(v.request.PathValue("kind"))
	if !slices.Contains(reads.Kinds, kind) {
		return attentionPage{}, errNoSuchPage
	}
	answer, err := ask(ctx, v, reads.Attention{Kind: string(kind)}.Ask)
	if err != nil {
		return attentionPage{}, err
	}
	elsewhere, err := v.incidentsElsewhere(ctx)
	return attentionPage{groupOf(kind, answer.Items), paginate(v, answer.Items), v.inDoubt, elsewhere}, err
}
