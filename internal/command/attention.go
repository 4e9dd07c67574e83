package command

import (
	"cmp"
	"context"
	"fmt"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/term"
)

// attentionFlags holds the flags of the attention command, which lists findings without grouping them into incidents.
type attentionFlags struct {
	Lane string `placeholder:"L" predictor:"lane" help:"Only this lane."`
	Repo string `placeholder:"R" help:"Only in this repository."`
	Kind string `placeholder:"K" predictor:"kind" help:"Only this kind, such as collision or stale-claim."`
}

func (c attentionFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndList(ctx, asker, reads.Attention(c).Ask, renderAttention)
}

var urgencyStyles = map[finding.Urgency]term.Style{finding.Now: term.BoldRed, finding.Soon: term.BoldYellow, finding.ToKnow: term.Bold}

// renderAttention prints the findings under a heading for each kind. The findings must be grouped by kind.
func renderAttention(out *term.Screen, answer reads.Answer[finding.Finding]) {
	counts := map[finding.Kind]int{}
	for _, item := range answer.Items {
		counts[item.Kind]++
	}
	rows := make([]term.Row, len(answer.Items))
	for i, item := range answer.Items {
		subject := cmp.Or(record.Value(item.Object), record.Value(item.Repo))
		if item.Kind == finding.KindUnreadable {
			subject = item.Line().String()
		}
		rows[i] = term.Row{WrapLastCell: true, Cells: []term.Cell{laneCell(item.Lane), textOrDash(&subject), ageCell(answer.Now, item.UTC), term.Plain.Cell(item.Detail)}}
		if i == 0 || item.Kind != answer.Items[i-1].Kind {
			rows[i].Heading = urgencyStyles[item.Kind.Urgency()].Cell(fmt.Sprintf("%s (%d)", item.Kind, counts[item.Kind]))
			rows[i].Apart = i > 0
		}
	}
	out.Outline(rows)
}
