package command

import (
	"cmp"
	"context"
	"fmt"

	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/term"
)

type attention struct {
	Lane string `placeholder:"L" predictor:"lane" help:"Only this lane's."`
	Repo string `placeholder:"R" help:"Only in this repository."`
	Kind string `placeholder:"K" predictor:"kind" help:"Only this kind, such as collision or stale-claim."`
}

func (c attention) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return listing(ctx, asker, reads.Attention(c).Ask, renderAttention)
}

var urgencyStyles = map[reads.Urgency]term.Style{reads.Now: term.BoldRed, reads.Soon: term.BoldYellow, reads.ToKnow: term.Bold}

func renderAttention(out *term.Screen, answer reads.Answer[reads.Finding]) {
	counts := map[reads.Kind]int{}
	for _, finding := range answer.Items {
		counts[finding.Kind]++
	}
	rows := make([]term.Row, len(answer.Items))
	for i, finding := range answer.Items {
		subject := cmp.Or(record.Value(finding.Object), record.Value(finding.Repo))
		if finding.Kind == reads.Unreadable {
			subject = finding.Line().String()
		}
		rows[i] = term.Row{Whole: true, Cells: []term.Cell{laneCell(finding.Lane), orDash(&subject), age(answer.Now, finding.UTC), term.Plain.Cell(finding.Detail)}}
		if i == 0 || finding.Kind != answer.Items[i-1].Kind {
			rows[i].Heading = urgencyStyles[finding.Kind.Urgency()].Cell(fmt.Sprintf("%s (%d)", finding.Kind, counts[finding.Kind]))
			rows[i].Apart = i > 0
		}
	}
	out.Outline(rows)
}
