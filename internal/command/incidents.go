package command

import (
	"context"
	"fmt"
	"strings"

	"lanes-index/internal/follow"
	"lanes-index/internal/incident"
	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

// Incidents is the flags of incidents, which the command line can follow too.
type Incidents struct {
	Lane  string `placeholder:"L" predictor:"lane" help:"Only those that name or block this lane."`
	Repo  string `placeholder:"R" help:"Only in this repository."`
	Kind  string `placeholder:"K" predictor:"incident" help:"Only this kind, such as collision or long-freeze."`
	Level string `placeholder:"V" predictor:"level" help:"Only this level: act, watch or tidy."`
	All   bool   `help:"List those that are only to tidy, too."`
	treesFlag
	Follow bool `local:"" help:"Go on, with a line for each change: opened, changed or resolved, and what cannot be read."`
}

// Question lacks the trees.
func (c Incidents) Question() reads.Incidents {
	return reads.Incidents{Lane: c.Lane, Repo: c.Repo, Kind: c.Kind, Level: c.Level, All: c.All}
}

type treesFlag struct {
	Worktrees bool `help:"Also look for unsaved work, in the trees that the worktrees command lists."`
}

// trees is nil unless they were asked for.
func (f treesFlag) trees(ctx context.Context, asker Asker) (*reads.Trees, error) {
	if !f.Worktrees {
		return nil, nil
	}
	return asker.Trees(ctx)
}

// Ask implements Flags.
func (c Incidents) Ask(ctx context.Context, asker Asker) (Reply, error) {
	trees, err := c.trees(ctx, asker)
	if err != nil {
		return Reply{}, err
	}
	if trees != nil && trees.Err != nil {
		return Reply{}, trees.Err
	}
	question := c.Question()
	question.Trees = trees
	return listing(ctx, asker, question.Ask, renderIncidents)
}

var levelStyles = map[incident.Level]term.Style{incident.Act: term.BoldRed, incident.Watch: term.BoldYellow, incident.Tidy: term.Dim}

func renderIncidents(out *term.Screen, answer reads.Answer[incident.Incident]) {
	for n, i := range answer.Items {
		if n > 0 {
			out.Cells()
		}
		renderIncident(out, "", i)
	}
}

func levelCell(level incident.Level) term.Cell {
	return levelStyles[level].Cell(strings.ToUpper(string(level)))
}

func renderIncident(out *term.Screen, margin string, i incident.Incident) {
	out.Cells(term.Plain.Cell(margin), levelCell(i.Level), term.Bold.Cell("  "+i.Summary))
	renderDetails(out, margin+strings.Repeat(" ", len(i.Level)+2), i)
}

// renderDetails breaks no line itself, so that a command can be copied whole.
func renderDetails(out *term.Screen, indent string, i incident.Incident) {
	if i.Cause != "" {
		out.Cells(term.Plain.Cell(indent + i.Cause))
	}
	if i.Blocks.Len() > 0 {
		out.Cells(term.Plain.Cell(indent), term.Yellow.Cell("blocks "+i.Blocks.String()))
	}
	for _, remedy := range i.Remedies {
		when := remedy.When
		if remedy.Register.Label() != "" {
			when += ", in " + remedy.Register.Source
		}
		out.Cells(term.Plain.Cell(indent), term.Dim.Cell(when+":"))
		renderCommand(out, indent+"  ", remedy)
	}
	if i.Advice != "" {
		out.Cells(term.Plain.Cell(indent + i.Advice))
	}
}

func renderCommand(out *term.Screen, indent string, remedy incident.Remedy) {
	out.Cells(term.Plain.Cell(indent), term.Cyan.Cell(remedy.Command))
	for _, effect := range remedy.Effects {
		out.Cells(term.Plain.Cell(indent+"  "), term.Dim.Cell(effect))
	}
}

var changeStyles = map[string]term.Style{follow.Resolved: term.Green, follow.Known: term.Green, follow.Unknown: term.BoldRed}

// RenderChange prints one line.
func RenderChange(out *term.Screen, change follow.Change) {
	cells := []term.Cell{term.Dim.Cell(change.UTC), changeStyles[change.Change].Cell(fmt.Sprintf("  %-8s  ", change.Change))}
	switch i := change.Incident; {
	case change.Change == follow.Known:
		cells = append(cells, term.Plain.Cell(change.Source+" can be read again"))
	case i == nil:
		cells = append(cells, term.Plain.Cell(change.Source+" cannot be read: "+change.Cause))
	case i.Blocks.Len() > 0 && change.Change != follow.Resolved:
		cells = append(cells, levelCell(i.Level), term.Plain.Cell("  "+i.Summary), term.Yellow.Cell("; blocks "+i.Blocks.String()))
	default:
		cells = append(cells, levelCell(i.Level), term.Plain.Cell("  "+i.Summary))
	}
	out.Cells(cells...)
}
