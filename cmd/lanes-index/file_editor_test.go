package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
)

// fileEditor makes random changes to an estate's register: both the usual ones, and ones that should never happen.
type fileEditor struct {
	*rand.Rand
	e *testbed.Estate
}

func (h fileEditor) pick(items ...string) string { return items[h.IntN(len(items))] }

func (h fileEditor) lane() string {
	return h.pick("widget-1", "Widget-1", "widget-2", "gadget-3", "gizmo-3", "new-1", "NEW-1", "rowless-1")
}

func (h fileEditor) logPath() string {
	return register.LogDir + h.lane() + h.pick(".md", ".md", ".md", ".MD", "", ".md:old")
}

func (h fileEditor) anyPath() string {
	return h.pick(register.RegisterPath, register.RegisterPath, register.RegisterPath, register.ArchivePath, register.AliasesPath,
		register.ReposPath, h.pick(register.MirrorPath, h.logPath()), h.logPath(), h.logPath(), h.logPath())
}

func (h fileEditor) repo() string { return h.pick("o/r", "o/r", "O/R", "short", "o/old") }

// stamp returns a random stamp, so time steps back as often as forward. Some stamps are not valid dates.
func (h fileEditor) stamp() string {
	return fmt.Sprintf("2026-10-%sT0%d:00%sZ", h.pick("03", "04", "05", "05", "41"), h.IntN(4), h.pick("", ":30"))
}

func (h fileEditor) logLine(lane string) string {
	object := func() string { return h.repo() + h.pick("#", "#", "#0") + h.pick("1", "2") }
	verb := h.pick("CLAIMED", "CLAIMED", "TAKEOVER", "OPENED", "RELEASED", "LANDED", "NOTED", "STARTED", "RESUMED", "PAUSED", "ENDED", "RULED", "HANDOFF-REQUESTED")
	rest := h.pick(object(), object(), object(), object(), h.pick("for", "for #1", "for #2 #1")) + h.pick("", " ← "+object(), " ← lane:"+h.lane())
	if register.IsStateVerb(verb) {
		rest = "lane:" + lane + " → " + h.pick("home", "home", "transcript", "fork") + " " + h.repo()
	}
	return fmt.Sprintf("%s — lane %s, session %s@Osprey, %s, %s", verb, lane, h.session(), h.stamp(), rest)
}

func (h fileEditor) session() string { return h.pick("1", "2") + "1111111-1111-4111-8111-111111111111" }

// randomLineFor returns a random line for the file at path, which is sometimes junk.
func (h fileEditor) randomLineFor(path string) string {
	lane := h.lane()
	switch {
	case h.IntN(8) == 0:
		return h.pick("", " ", "# comment", "junk \x00\xff", "\r", "<<<<<<< HEAD", register.BOM+"x", "| ` |", "| HOLD — lane a |",
			"```", "`HOLD — lane a`", "# x\r# y")
	case path == register.AliasesPath:
		return lane + "\t" + h.lane()
	case path == register.ReposPath:
		return h.pick("short", "o/old") + "\t" + h.pick("o/r", "o/Old")
	case strings.HasPrefix(path, register.LogDir):
		return strings.Replace(h.logLine(lane), "—", h.pick("—", "—", "—", "—", "—", "-"), 1)
	case path == register.ArchivePath || h.IntN(6) == 0:
		return fmt.Sprintf("| `%s` | %s | w | t | o | h | %s · %s · busy |", lane, h.session(), h.pick("LIVE", "ENDED"), h.stamp())
	}
	kind := h.pick("LANDING", "LANDING", "LANDED", "LANDED", "HOLD", "HOLD", "HOLD RELEASED", "PAUSED", h.pick(register.Kinds...))
	return fmt.Sprintf("%s %s lane %s, session %s@w, %s, PR #1%s",
		kind, h.pick("—", "—", "—", "-"), h.pick(lane, "widget-1", "widget-2", "gizmo-3"), h.session(), h.stamp(), h.pick("", " into "+h.repo()+" main", " into "+h.pick("r main", "o/r master")))
}

func (h fileEditor) editLines(path string, edit func(lines []string, at int) []string) {
	lines := strings.Split(h.e.Read(path), "\n")
	h.e.Write(path, strings.Join(edit(lines, h.IntN(len(lines))), "\n"))
}

func (h fileEditor) archiveFirstLane() {
	h.editLines(register.RegisterPath, func(lines []string, _ int) []string {
		at := slices.IndexFunc(lines, func(line string) bool { return register.RowLane(line) != "" })
		if at < 0 {
			return lines
		}
		h.e.Write(register.ArchivePath, h.e.Read(register.ArchivePath)+lines[at]+"\n")
		return slices.Delete(lines, at, at+1)
	})
}

// change makes one random change to the register's files, without committing it.
func (h fileEditor) change() {
	path := h.anyPath()
	inCheckout := func(path string) string { return filepath.Join(h.e.Workspace, path) }
	switch h.IntN(25) {
	case 7: // Empty LANES.md, so that later lines come before any lanes table that is added.
		h.e.Write(register.RegisterPath, h.pick("", "# Lanes\n", "```\n"))
	case 0:
		h.editLines(path, func(lines []string, at int) []string { return slices.Replace(lines, at, at+1, h.randomLineFor(path)) })
	case 1: // Delete some lines, at most up to the end of the file.
		h.editLines(path, func(lines []string, at int) []string { return slices.Delete(lines, at, at+h.IntN(len(lines)-at)+1) })
	case 2:
		_ = os.Rename(inCheckout(h.logPath()), inCheckout(h.logPath())) // There may be no such log.
	case 3:
		if path != register.RegisterPath {
			_ = os.Remove(inCheckout(path))
		}
	case 4:
		h.archiveFirstLane()
	case 5, 6: // Edit a lane's state in the lanes table, as nearly every real write does.
		h.e.Write(register.RegisterPath, strings.Replace(h.e.Read(register.RegisterPath), h.pick("LIVE", "ENDED"), h.pick("LIVE", "ENDED"), 1))
	default:
		h.e.Write(path, h.e.Read(path)+h.randomLineFor(path)+h.pick(append(slices.Repeat([]string{"\n"}, 8), "\r\n", "")...))
	}
}
