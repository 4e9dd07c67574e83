// Package story writes registers for tests. A story is a register in a form short enough to stand beside the rows
// expected of it.
//
// Each line of a story adds one line to a file:
//
//	08:00 a CLAIMED o/r#1 — why            to a's log; a state line may leave out lane:a
//	08:05 a [LANDING] PR #1 into o/r main  to LANES.md
//	row a PAUSED                           to LANES.md, as a's row, which has no session
//	row+ a LIVE                            the same with its session
//	08:10 a@ HANDOFF-REQUESTED             to a's log, by another session
//	08:20 a@ PAUSED why                    the same, as a forced pause
//	aliases.tsv: old\tnew                  to that file under lanes/, as it is but for \t
//
// A time such as 08:00 is today, 03T08:00 is on another day of the month, and -41h is that long before now. In a story
// of several registers, a line that starts with @dana goes to that person's register.
package story

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/source"
	"lanes-index/internal/testbed"
)

// Now is the current time in a story, unless a test gives another.
var Now = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)

// Limits holds the default time limits for findings, whatever the environment says.
var Limits = finding.Limits{StaleClaim: 4 * time.Hour, StaleLanding: 30 * time.Minute, Silence: 24 * time.Hour, Freeze: 4 * time.Hour}

// Session is the session id on a story's lines. Requester is the id of another session, which writes the lines that ask
// for or force a handoff.
const (
	Session   = "11111111-1111-4111-8111-111111111111"
	Requester = "22222222-2222-4222-8222-222222222222"
)

// Files expands a story into the text of each file, by path. LANES.md is always among the files.
func Files(text string, now time.Time) map[string]string {
	files := expandLines(text, now)
	files[register.RegisterPath] = withLanesTableHeader(files[register.RegisterPath])
	return files
}

// withLanesTableHeader adds the header of the lanes table to the text of a LANES.md that has none. The header comes
// last, so that a story's lines keep their numbers.
func withLanesTableHeader(text string) string {
	if register.ReadPreamble(register.Lines(text, 1)).Table > 0 {
		return text
	}
	return text + Header + "\n"
}

// Header is the header row of the table in LANES.md.
const Header = "| lane | sessions | workstation | started | objects | handoff | state |"

// expandLines expands a story into the text that it adds to each file, by path.
func expandLines(text string, now time.Time) map[string]string {
	files := map[string]string{register.RegisterPath: ""}
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, "\t\n"); line != "" {
			path, written := expandLine(line, now)
			files[path] += written + "\n"
		}
	}
	return files
}

// expandLine returns the file to which one line of a story belongs, and the line's full text.
func expandLine(line string, now time.Time) (path, written string) {
	first, rest, _ := strings.Cut(line, " ")
	if name, isPath := strings.CutSuffix(first, ":"); isPath {
		return "lanes/" + name, strings.ReplaceAll(rest, `\t`, "\t")
	}
	lane, rest, _ := strings.Cut(rest, " ")
	if sessions, isRow := map[string]string{"row": "-", "row+": Session}[first]; isRow {
		return register.RegisterPath, fmt.Sprintf("| `%s` | %s | Osprey / default / dev | - | - | handoffs/%[1]s.md | %[3]s |", lane, sessions, rest)
	}
	session := Session + "@Osprey"
	if asked, byAnother := strings.CutSuffix(lane, "@"); byAnother {
		lane, session, rest = asked, Requester+"@Heron", withHandoffPayload(rest)
	}
	signature := fmt.Sprintf("lane %s, session %s, %s", lane, session, expandStamp(first, now))
	if kind, isEntry := strings.CutPrefix(rest, "["); isEntry {
		kind, rest, _ = strings.Cut(kind, "]")
		return register.RegisterPath, kind + " — " + signature + "," + rest
	}
	verb, rest, _ := strings.Cut(rest, " ")
	if rest == "" || strings.HasPrefix(rest, "→") || strings.HasPrefix(rest, "—") {
		rest = strings.TrimSpace(register.LanePrefix + lane + " " + rest)
	}
	return register.LogDir + lane + ".md", verb + " — " + signature + ", " + rest
}

// withHandoffPayload adds to a PAUSED or HANDOFF-REQUESTED line the details that the toolkit's request-handoff writes
// after the arrow, such as who asked and from which machine.
func withHandoffPayload(line string) string {
	if why, isForced := strings.CutPrefix(line, register.Paused+" "); isForced {
		return fmt.Sprintf("PAUSED → on behalf of %s; forced by %s@heron/none; why %s; host heron; os linux; container none — forced release", Session, Requester, why)
	}
	return strings.Replace(line, register.HandoffRequested, register.HandoffRequested+" → by host heron; container none; wait 300s", 1)
}

// expandStamp turns a story's short time, such as 08:00, 03T08:00 or -41h, into a full stamp.
func expandStamp(short string, now time.Time) string {
	ago, err := time.ParseDuration(short)
	switch {
	case err == nil:
		return register.Stamp(now.Add(ago))
	case strings.Contains(short, "T"):
		return now.Format("2006-01-") + short + ":00Z"
	}
	return now.Format("2006-01-02T") + short + ":00Z"
}

// TreeOf returns the files as the tree of a commit, for a test that does not need git. It also returns the aliases in
// their repos.tsv.
func TreeOf(files map[string]string) (*source.Tree, register.Repos) {
	tree := &source.Tree{Read: func(f *source.File) (string, error) { return files[f.Path], nil }}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := &source.File{Path: path}
		switch path {
		case register.RegisterPath:
			f.Kind, tree.Register = record.RegisterFile, f
		case register.ArchivePath:
			f.Kind, tree.Archive = record.ArchiveFile, f
		case register.AliasesPath:
			f.Kind, tree.Aliases = record.AliasesFile, f
		case register.ReposPath:
			tree.ReposBlob = "landed"
		case register.MirrorPath:
			tree.HasMirrorMark = true
		default:
			f.Kind, f.Lane, f.Order = record.LogFile, register.LaneOfLog(path), int64(len(tree.Logs))
			tree.Logs = append(tree.Logs, f)
		}
	}
	repos := register.Repos{}
	repos.AddFile(files[register.ReposPath])
	return tree, repos
}

// Land appends a story's lines to an estate's register, commits and pushes them, and returns the commit.
func Land(e *testbed.Estate, text string, now time.Time) (commit string) {
	for path, lines := range expandLines(text, now) {
		e.Write(path, e.Read(path)+lines)
	}
	e.Write(register.RegisterPath, withLanesTableHeader(e.Read(register.RegisterPath)))
	return e.Land()
}
