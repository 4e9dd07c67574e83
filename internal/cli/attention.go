package cli

import (
	"cmp"
	"context"
	"fmt"

	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/term"
)

type attentionCmd struct {
	Lane string `placeholder:"L" predictor:"lane" help:"Only this lane's."`
	Repo string `placeholder:"R" help:"Only in this repository."`
	Kind string `placeholder:"K" predictor:"kind" help:"Only this kind, such as collision or stale-claim."`
	readFlags
}

func (c attentionCmd) Run(ctx context.Context, a *app) error {
	return read(ctx, a, c.readFlags, reads.Attention{Lane: c.Lane, Repo: c.Repo, Kind: c.Kind}.Ask, renderAttention)
}

var urgencyStyles = map[reads.Urgency]term.Style{reads.Now: term.BoldRed, reads.Soon: term.BoldYellow, reads.ToKnow: term.Bold}

func renderAttention(out *term.Screen, answer reads.Answer[reads.Concern]) {
	counts := map[reads.Kind]int{}
	for _, concern := range answer.Items {
		counts[concern.Kind]++
	}
	rows := make([]term.Row, len(answer.Items))
	for i, concern := range answer.Items {
		subject := cmp.Or(record.Value(concern.Object), record.Value(concern.Repo))
		if concern.Kind == reads.Unreadable {
			subject = concern.Label + location(concern.File, concern.Ordinal)
		}
		rows[i] = term.Row{Whole: true, Cells: []term.Cell{laneCell(concern.Lane), orDash(&subject), age(answer.Now, concern.UTC), term.Plain.Cell(concern.Detail)}}
		if i == 0 || concern.Kind != answer.Items[i-1].Kind {
			rows[i].Heading = urgencyStyles[concern.Kind.Urgency()].Cell(fmt.Sprintf("%s (%d)", concern.Kind, counts[concern.Kind]))
			rows[i].Apart = i > 0
		}
	}
	out.Outline(rows)
}
