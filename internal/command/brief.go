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

// briefFlags holds the flags of the brief command, which prints one lane's brief or, with no lane, the team's digest.
type briefFlags struct {
	Lane  string `arg:"" optional:"" predictor:"lane" help:"A lane's name, old name or session id. With no lane, print the team's digest."`
	Repo  string `placeholder:"R" help:"Only what concerns this repository."`
	Since string `placeholder:"WHEN" help:"Look back to this time. Default: the lane's last pause, or else 24 hours ago."`
	All   bool   `help:"Show every item, however long the brief gets."`
	treesFlag
}

func (c briefFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	trees, err := c.worktreesIfAsked(ctx, asker)
	if err != nil {
		return Reply{}, err
	}
	if c.Lane == "" {
		return askAndReply(ctx, asker, reads.Digest{Repo: c.Repo, Since: c.Since, Trees: trees}.Ask, func(answer reads.Answer[reads.DigestBrief]) Reply {
			b := answer.Items[0]
			return objectReply(answer, func(out *term.Screen, how Invocation) {
				c.printToFit(out, how, answer.Now, b.Since, func(p briefPrinter) { p.printDigest(b) })
			})
		})
	}
	return askAndReply(ctx, asker, reads.Brief{Lane: c.Lane, Repo: c.Repo, Since: c.Since, Trees: trees}.Ask, func(answer reads.Answer[reads.LaneBrief]) Reply {
		b := answer.Items[0]
		return objectReply(answer, func(out *term.Screen, how Invocation) {
			c.printToFit(out, how, answer.Now, b.Since, func(p briefPrinter) { p.printLaneBrief(b) })
		})
	})
}

// maxBriefBytes limits the text of a brief. A coding agent that gets the brief from a start-up hook keeps only about
// 10,000 characters of it, and the notes printed after the brief need room too.
const maxBriefBytes = 9000

// briefLimits caps the items in each section of a brief, the bytes in each piece of text from the register, and the
// bytes in all the remedies' commands together.
type briefLimits struct{ maxItems, maxTextBytes, maxCommandBytes int }

// shrinkingLimits holds ever tighter limits, which are tried in turn until the brief fits in maxBriefBytes.
var shrinkingLimits = []briefLimits{{10, 300, maxBriefBytes}, {10, 300, 1500}, {10, 160, 1000}, {5, 160, 800}, {3, 160, 400}, {1, 80, 0}}

// printToFit calls printSections under the loosest limits that keep the brief within maxBriefBytes. With --all there
// are no limits.
func (c briefFlags) printToFit(out *term.Screen, how Invocation, now time.Time, since string, printSections func(briefPrinter)) {
	uncutCommand := c.uncutCommand(how, since)
	if c.All {
		printSections(briefPrinter{out, now, briefLimits{math.MaxInt32, math.MaxInt32, math.MaxInt32}, c.Repo, uncutCommand})
		return
	}
	var text []byte
	for _, limits := range shrinkingLimits {
		if text = out.Draft(func(draft *term.Screen) { printSections(briefPrinter{draft, now, limits, c.Repo, uncutCommand}) }); len(text) <= maxBriefBytes {
			break
		}
	}
	// Only a name or a path of thousands of bytes makes a brief too long under the tightest limits.
	if len(text) > maxBriefBytes {
		const cutNotice = "The rest is cut; --all gives it.\n"
		text = append(text[:bytes.LastIndexByte(text[:maxBriefBytes-len(cutNotice)], '\n')+1], cutNotice...)
	}
	_, _ = out.Write(text) // A later Flush reports any failure to write.
}

// uncutCommand returns the command line that prints the same brief with nothing cut. It adds --index only if the
// sources could not give the same answer. Otherwise the brief's text would differ with and without --index, and for a
// single register it must not.
func (c briefFlags) uncutCommand(how Invocation, since string) string {
	words := []string{"lanes-index", "brief", "--all", "--since", since}
	for _, flag := range [][2]string{{"--repo", c.Repo}, {"--at", how.At}, {"--source", how.Source}, {"--workspace", how.Workspace}} {
		if flag[1] != "" {
			words = append(words, flag[0], quote.Shell(flag[1]))
		}
	}
	if c.Worktrees {
		words = append(words, "--worktrees")
	}
	if how.Index && (how.Source != "" || c.Worktrees || how.Origin.IsMemberView || how.Origin.Engine != "" && how.Origin.Lag == nil) {
		words = append(words, "--index")
	}
	if c.Lane != "" {
		words = append(words, quote.Shell(c.Lane))
	}
	return strings.Join(words, " ")
}
