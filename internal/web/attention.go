package web

import (
	"context"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
)

// findingGroup holds the findings of one kind, with that kind's caption.
type findingGroup struct {
	Kind finding.Kind
	caption
	Items []finding.Finding
}

// caption is the heading and the one-line explanation that a page shows for a kind of finding.
type caption struct{ Title, Meaning string }

var findingCaptions = map[finding.Kind]caption{
	finding.KindCollision:       {"Collisions", "Several lanes have one object"},
	finding.KindLandingInFreeze: {"Landings in a freeze", "Another lane has frozen that main"},
	finding.KindStaleLanding:    {"Stale landings", "Begun long ago, and not landed"},
	finding.KindStaleClaim:      {"Stale claims", "Claimed long ago, with no pull request"},
	finding.KindEndedHolder:     {"Ended holders", "The lane has ended, and still holds"},
	finding.KindSilentHolder:    {"Silent holders", "The lane holds, and has gone quiet"},
	finding.KindFreeze:          {"Freezes", "A lane is holding a repository's main"},
	finding.KindQueuedFreeze:    {"Queued freezes", "Waiting behind another lane's freeze"},
	finding.KindUnreadable:      {"Unreadable lines", "Lines that no tool acts on"},
}

func findingsOfKind(kind finding.Kind, all []finding.Finding) findingGroup {
	return findingGroup{kind, findingCaptions[kind], slices.DeleteFunc(slices.Clone(all), func(c finding.Finding) bool { return c.Kind != kind })}
}

type attentionPage struct {
	findingGroup
	List paged[finding.Finding]
	// InDoubt means that the index may be incomplete, so an empty list proves nothing.
	InDoubt bool
	// MemberName is the short name of the register that the page is for, in a member's view. It is otherwise empty.
	MemberName string
}

func loadAttention(ctx context.Context, v *visit) (attentionPage, error) {
	kind := finding.Kind(v.request.PathValue("kind"))
	if !slices.Contains(finding.Kinds, kind) {
		return attentionPage{}, errNoSuchPage
	}
	answer, err := ask(ctx, v, reads.Attention{Kind: string(kind)}.Ask)
	if err != nil {
		return attentionPage{}, err
	}
	return attentionPage{findingsOfKind(kind, answer.Items), paginate(v, answer.Items), v.inDoubt, record.Value(v.view.Member).Short}, nil
}
