package command

import (
	"context"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// Incidents holds the flags of the incidents command. It is exported because the command line handles --follow itself.
type Incidents struct {
	ID    string `arg:"" optional:"" name:"id" help:"An incident's id. Print that incident in full, whatever its level and register."`
	Lane  string `placeholder:"L" predictor:"lane" help:"Only the incidents that name or block this lane."`
	Repo  string `placeholder:"R" help:"Only in this repository."`
	Kind  string `placeholder:"K" predictor:"incident" help:"Only this kind, such as collision or long-freeze."`
	Level string `placeholder:"V" predictor:"level" help:"Only this level: act, watch or tidy."`
	All   bool   `help:"Also list incidents of level tidy, which block nobody."`
	treesFlag
	Follow bool `local:"" help:"Keep running, and print a line whenever an incident opens, changes or resolves."`
}

// Question returns the question that the flags ask. It leaves the question's Trees field nil, so a caller that wants
// unsaved work reported must put the worktrees there.
func (c Incidents) Question() reads.Incidents {
	return reads.Incidents{ID: strings.TrimSpace(c.ID), Lane: c.Lane, Repo: c.Repo, Kind: c.Kind, Level: c.Level, All: c.All}
}

// treesFlag is the --worktrees flag, which the brief and incidents commands share.
type treesFlag struct {
	Worktrees bool `help:"Also look for unsaved work, in the lanes' worktrees."`
}

// worktreesIfAsked returns the worktrees if --worktrees was given, and otherwise nil.
func (f treesFlag) worktreesIfAsked(ctx context.Context, asker Asker) (*reads.Trees, error) {
	if !f.Worktrees {
		return nil, nil
	}
	return asker.AllWorktrees(ctx)
}

// Ask returns the list of incidents or, if an id was given, that one incident in full.
func (c Incidents) Ask(ctx context.Context, asker Asker) (Reply, error) {
	c.Worktrees = c.Worktrees || strings.HasPrefix(c.ID, string(incident.UnsavedWork))
	trees, err := c.worktreesIfAsked(ctx, asker)
	if err != nil {
		return Reply{}, err
	}
	if trees != nil && trees.Err != nil {
		return Reply{}, trees.Err
	}
	question := c.Question()
	question.Trees = trees
	if question.ID != "" {
		return askAndList(ctx, asker, question.Ask, renderIncidentsInFull)
	}
	return askAndList(ctx, asker, question.Ask, renderIncidents)
}

var levelStyles = map[incident.Level]term.Style{incident.Act: term.BoldRed, incident.Watch: term.BoldYellow, incident.Tidy: term.Dim}

func renderIncidents(out *term.Screen, answer reads.Answer[incident.Incident]) {
	for n, i := range answer.Items {
		if n > 0 {
			out.Cells()
		}
		indent := renderIncidentHeadline(out, i)
		renderIncidentDetails(out, indent, withShortRemedies(i))
	}
}

// renderIncidentsInFull prints each incident with its remedies' whole commands, and lists all its lanes, objects and
// lines.
func renderIncidentsInFull(out *term.Screen, answer reads.Answer[incident.Incident]) {
	for _, i := range answer.Items {
		indent := renderIncidentHeadline(out, i)
		renderIncidentDetails(out, indent, i)
		list := func(title string, names []string) {
			if len(names) > 0 {
				out.Cells(term.Plain.Cell(indent), term.Dim.Cell(title+": "+strings.Join(names, ", ")))
			}
		}
		list("lanes", ident.Names(i.Lanes))
		list("objects", i.Objects)
		if i.Blocks.Len() > lists.MaxNamesListed {
			list("blocked", lists.Map(i.Blocks.First(i.Blocks.Len()), func(w incident.Waiter) string { return w.Lane.String() }))
		}
		list("lines", lists.Map(i.Lines, ident.Line.String))
	}
}

// withShortRemedies returns an incident with its remedies shortened for a list of incidents. A remedy for the register
// that the reader's toolkit writes to loses the shell test that guards against running it on the wrong register. The
// remedies for a team's other registers are replaced by one sentence of advice that names those registers. Any other
// remedy stays as it is.
func withShortRemedies(i incident.Incident) incident.Incident {
	isForOtherRegister := func(r incident.Remedy) bool { return r.Register.IsAmongOthers() && !r.Register.Local }
	otherRemedies := lists.Where(i.Remedies, isForOtherRegister)
	i.Remedies = slices.DeleteFunc(slices.Clone(i.Remedies), isForOtherRegister)
	for n, remedy := range i.Remedies {
		if remedy.Register.Local {
			i.Remedies[n].Command = remedy.Action
		}
	}
	if len(otherRemedies) == 0 {
		return i
	}
	whose := "for " + lists.Join(lists.Distinct(otherRemedies, func(r incident.Remedy) string { return r.Register.Short })) + " to mend"
	if len(i.Remedies) > 0 {
		whose = "otherwise " + whose
	}
	i.Advice = rules.JoinNonEmpty(" ", i.Advice, "It is "+whose+": lanes-index incidents "+i.ID+" --source all")
	return i
}

func levelCell(level incident.Level) term.Cell {
	return levelStyles[level].Cell(strings.ToUpper(string(level)))
}

// renderIncidentHeadline prints an incident's level and summary, and returns the indent for the lines below them.
func renderIncidentHeadline(out *term.Screen, i incident.Incident) (indent string) {
	out.Cells(levelCell(i.Level), term.Bold.Cell("  "+i.Summary))
	return strings.Repeat(" ", len(i.Level)+2)
}

// renderIncidentDetails prints an incident's cause, whom it blocks, its remedies and its advice. It wraps no line, so
// that a command can be copied whole.
func renderIncidentDetails(out *term.Screen, indent string, i incident.Incident) {
	if i.Cause != "" {
		out.Cells(term.Plain.Cell(indent + i.Cause))
	}
	if i.Blocks.Len() > 0 {
		out.Cells(term.Plain.Cell(indent), term.Yellow.Cell("blocks "+i.Blocks.String()))
	}
	for _, remedy := range i.Remedies {
		when := remedy.When
		if remedy.Register.Label() != "" {
			when += ", in " + remedy.Register.Short
		}
		out.Cells(term.Plain.Cell(indent), term.Dim.Cell(when+":"))
		renderRemedyCommand(out, indent+"  ", remedy)
	}
	if i.Advice != "" {
		out.Cells(term.Plain.Cell(indent + i.Advice))
	}
}

func renderRemedyCommand(out *term.Screen, indent string, remedy incident.Remedy) {
	out.Cells(term.Plain.Cell(indent), term.Cyan.Cell(remedy.Command))
	for _, effect := range remedy.Effects {
		out.Cells(term.Plain.Cell(indent+"  "), term.Dim.Cell(effect))
	}
}
