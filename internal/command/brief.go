package command

import (
	"context"
	"math"
	"strings"
	"time"

	"lanes-index/internal/quote"
	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

type brief struct {
	Lane  string `arg:"" optional:"" predictor:"lane" help:"A lane, by its name, an old one or a session id. With none, a lead's digest."`
	Repo  string `placeholder:"R" help:"Only what concerns this repository."`
	Since string `placeholder:"WHEN" help:"From when. Default: the lane's last pause (its own last line, if that was forced), or else 24 hours ago."`
	All   bool   `help:"Cut no section."`
	treesFlag
}

func (c brief) Ask(ctx context.Context, asker Asker) (Reply, error) {
	trees, err := c.trees(ctx, asker)
	if err != nil {
		return Reply{}, err
	}
	if c.Lane == "" {
		return replying(ctx, asker, reads.Lead{Repo: c.Repo, Since: c.Since, Trees: trees}.Ask, func(answer reads.Answer[reads.LeadBrief]) Reply {
			b := answer.Items[0]
			return objectOf(answer, func(out *term.Screen, how Invocation) { c.printer(out, how, answer.Now, b.Since).lead(b) })
		})
	}
	return replying(ctx, asker, reads.Brief{Lane: c.Lane, Repo: c.Repo, Since: c.Since, Trees: trees}.Ask, func(answer reads.Answer[reads.LaneBrief]) Reply {
		b := answer.Items[0]
		return objectOf(answer, func(out *term.Screen, how Invocation) { c.printer(out, how, answer.Now, b.Since).lane(b) })
	})
}

// printer also works out the command that gives the same brief uncut. That has --index
// only if it must, since the index and the sources print the same bytes.
func (c brief) printer(out *term.Screen, how Invocation, now time.Time, since string) briefPrinter {
	words := []string{"lanes-index", "brief", "--all", "--since", since}
	for _, flag := range [][2]string{{"--repo", c.Repo}, {"--at", how.At}, {"--source", how.Source}, {"--workspace", how.Workspace}} {
		if flag[1] != "" {
			words = append(words, flag[0], quote.Shell(flag[1]))
		}
	}
	if c.Worktrees {
		words = append(words, "--worktrees")
	}
	if how.Index && (how.Source != "" || c.Worktrees || how.Origin.Engine != "" && how.Origin.Lag == nil) {
		words = append(words, "--index")
	}
	if c.Lane != "" {
		words = append(words, quote.Shell(c.Lane))
	}
	p := briefPrinter{out: out, now: now, most: 10, rest: strings.Join(words, " ")}
	if c.All {
		p.most = math.MaxInt
	}
	return p
}
