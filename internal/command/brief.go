package command

import (
	"bytes"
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
		return replying(ctx, asker, reads.Digest{Repo: c.Repo, Since: c.Since, Trees: trees}.Ask, func(answer reads.Answer[reads.DigestBrief]) Reply {
			b := answer.Items[0]
			return objectOf(answer, func(out *term.Screen, how Invocation) {
				c.print(out, how, answer.Now, b.Since, func(p briefPrinter) { p.digest(b) })
			})
		})
	}
	return replying(ctx, asker, reads.Brief{Lane: c.Lane, Repo: c.Repo, Since: c.Since, Trees: trees}.Ask, func(answer reads.Answer[reads.LaneBrief]) Reply {
		b := answer.Items[0]
		return objectOf(answer, func(out *term.Screen, how Invocation) {
			c.print(out, how, answer.Now, b.Since, func(p briefPrinter) { p.lane(b) })
		})
	})
}

// longestBrief is in bytes. An agent cuts a hook's output at about 10,000 characters, and the notes need room too.
const longestBrief = 9000

// room is how many items a part may have, and how many bytes a piece of the register's text, and all the remedies' commands.
type room struct{ items, text, commands int }

// rooms are tried in turn, until the brief fits.
var rooms = []room{{10, 300, longestBrief}, {10, 300, 1500}, {10, 160, 1000}, {5, 160, 800}, {3, 160, 400}, {1, 80, 0}}

func (c brief) print(out *term.Screen, how Invocation, now time.Time, since string, parts func(briefPrinter)) {
	rest := c.uncut(how, since)
	if c.All {
		parts(briefPrinter{out, now, room{math.MaxInt32, math.MaxInt32, math.MaxInt32}, c.Repo, rest})
		return
	}
	var text []byte
	for _, each := range rooms {
		if text = out.Draft(func(draft *term.Screen) { parts(briefPrinter{draft, now, each, c.Repo, rest}) }); len(text) <= longestBrief {
			break
		}
	}
	if len(text) > longestBrief { // only a name or a path of thousands of bytes comes to this
		const mark = "The rest is cut; --all gives it.\n"
		text = append(text[:bytes.LastIndexByte(text[:longestBrief-len(mark)], '\n')+1], mark...)
	}
	_, _ = out.Write(text) // Flush reports it
}

// uncut is the command that gives the same brief whole. It has --index only if it must, since for one register the index and the sources print the same bytes.
func (c brief) uncut(how Invocation, since string) string {
	words := []string{"lanes-index", "brief", "--all", "--since", since}
	for _, flag := range [][2]string{{"--repo", c.Repo}, {"--at", how.At}, {"--source", how.Source}, {"--workspace", how.Workspace}} {
		if flag[1] != "" {
			words = append(words, flag[0], quote.Shell(flag[1]))
		}
	}
	if c.Worktrees {
		words = append(words, "--worktrees")
	}
	if how.Index && (how.Source != "" || c.Worktrees || how.Origin.IsMembers || how.Origin.Engine != "" && how.Origin.Lag == nil) {
		words = append(words, "--index")
	}
	if c.Lane != "" {
		words = append(words, quote.Shell(c.Lane))
	}
	return strings.Join(words, " ")
}
