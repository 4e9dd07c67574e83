package command

import (
	"context"
	"fmt"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

type historyFlags struct {
	Lane      string `arg:"" optional:"" predictor:"lane" help:"One lane, by its name or an old one."`
	All       bool   `help:"Every lane, in order of time."`
	Repo      string `placeholder:"R" help:"The lanes whose home is this repository, in order of time."`
	Since     string `placeholder:"WHEN" help:"Start at this time, such as yesterday or 36h."`
	EveryVerb bool   `help:"Every line, not only NOTED and RULED."`
}

func (c historyFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	question := reads.History{Lane: c.Lane, All: c.All, Repo: c.Repo, Since: c.Since, EveryVerb: c.EveryVerb}
	if err := question.Validate(); err != nil {
		return Reply{}, err
	}
	return askAndList(ctx, asker, question.Ask, func(out *term.Screen, answer reads.Answer[reads.HistoryLine]) {
		for _, line := range answer.Items {
			var lane string
			if c.Lane == "" || line.Register.IsAmongOthers() {
				lane = fmt.Sprintf("%-26s  ", line.Register.Lane(line.Lane))
			}
			out.Verbatim(term.Dim.Cell(fmt.Sprintf("%-20s  ", line.UTC)), term.Cyan.Cell(lane),
				term.Bold.Cell(fmt.Sprintf("%-5s  ", line.Verb)), term.Plain.Cell(line.Text))
		}
	})
}

type searchFlags struct {
	Words []string `arg:"" name:"word" help:"Text that the line must hold, in any case."`
	Lane  string   `placeholder:"L" predictor:"lane" help:"Only this lane's log, its rows, and the register's lines that name it."`
}

func (c searchFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndList(ctx, asker, reads.Search(c).Ask, func(out *term.Screen, answer reads.Answer[reads.Match]) {
		for _, match := range answer.Items {
			out.Verbatim(term.Cyan.Cell(match.Line().String()+": "), term.Plain.Cell(match.Text))
		}
	})
}

type checkFlags struct{}

func (checkFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndReply(ctx, asker, reads.Check{}.Ask, func(answer reads.Answer[finding.Problem]) Reply {
		reply := listReply(answer, renderProblems)
		reply.FoundFault = !reply.Empty
		return reply
	})
}

func renderProblems(out *term.Screen, answer reads.Answer[finding.Problem]) {
	for _, problem := range answer.Items {
		out.Cells(term.Cyan.Cell(problem.Line().String()+": "), term.Plain.Cell(problem.Problem.Problem))
	}
	if len(answer.Items) == 0 && !answer.Incomplete {
		out.Linef("no problems found")
	}
}
