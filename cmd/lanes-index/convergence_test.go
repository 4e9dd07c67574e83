package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
)

// historian makes the changes that a register sees, and those that it should not.
type historian struct {
	*rand.Rand
	e *testbed.Estate
}

func (h historian) pick(items ...string) string { return items[h.IntN(len(items))] }

func (h historian) lane() string {
	return h.pick("widget-1", "Widget-1", "widget-2", "gadget-3", "gizmo-3", "new-1", "NEW-1", "rowless-1")
}

func (h historian) logPath() string {
	return register.LogDir + h.lane() + h.pick(".md", ".md", ".MD", "")
}

func (h historian) anyPath() string {
	return h.pick(register.RegisterPath, register.ArchivePath, register.AliasesPath, h.logPath(), h.logPath())
}

func (h historian) lineFor(path string) string {
	lane, n := h.lane(), h.IntN(9)
	switch {
	case h.IntN(5) == 0:
		return h.pick("", " ", "# comment", "junk \x00\xff", "\r", "<<<<<<< HEAD", register.BOM+"x", "| ` |")
	case path == register.AliasesPath:
		return lane + "\t" + h.lane()
	case strings.HasPrefix(path, register.LogDir):
		return testbed.LogLine(lane, h.pick("CLAIMED", "TAKEOVER", "STARTED", "RESUMED", "PAUSED"),
			fmt.Sprintf("o/r#%d → %s o/r%[1]d", n, h.pick("home", "transcript", "fork")))
	case h.IntN(2) == 0:
		return fmt.Sprintf("| `%s` | %d1111111-1111-4111-8111-111111111111 | w | t | o | h | LIVE |", lane, n)
	}
	return fmt.Sprintf("%s — lane %s, PR #%d", h.pick("LANDING", "LANDED", "HOLD", "PAUSED"), lane, n)
}

func (h historian) editLines(path string, edit func(lines []string, at int) []string) {
	lines := strings.Split(h.e.Read(path), "\n")
	h.e.Write(path, strings.Join(edit(lines, h.IntN(len(lines))), "\n"))
}

func (h historian) change() {
	path := h.anyPath()
	inCheckout := func(path string) string { return filepath.Join(h.e.Workspace, path) }
	switch h.IntN(10) {
	case 0:
		h.editLines(path, func(lines []string, at int) []string { return slices.Replace(lines, at, at+1, h.lineFor(path)) })
	case 1: // up to the end of the file, so that it can lose whole chunks
		h.editLines(path, func(lines []string, at int) []string { return slices.Delete(lines, at, at+h.IntN(len(lines)-at)+1) })
	case 2:
		_ = os.Rename(inCheckout(h.logPath()), inCheckout(h.logPath())) // there may be no such log
	case 3:
		if path != register.RegisterPath {
			_ = os.Remove(inCheckout(path))
		}
	case 4: // archiving
		h.editLines(register.RegisterPath, func(lines []string, _ int) []string {
			at := slices.IndexFunc(lines, func(line string) bool { return register.RowLane(line) != "" })
			if at < 0 {
				return lines
			}
			h.e.Write(register.ArchivePath, h.e.Read(register.ArchivePath)+lines[at]+"\n")
			return slices.Delete(lines, at, at+1)
		})
	case 5: // enough to cross the chunks in which LANES.md is compared
		h.e.Write(register.RegisterPath, h.e.Read(register.RegisterPath)+strings.Repeat("A note.\n\n", h.IntN(200)))
	default:
		h.e.Write(path, h.e.Read(path)+h.lineFor(path)+h.pick("\n", "\n", "\r\n", ""))
	}
}

func TestEveryIncrementalSyncConverges(t *testing.T) {
	t.Parallel()
	for seed := range rounds(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			testbed.EachStore(t, func(_ *testing.T, e *testbed.Estate) {
				// An unknown owner would put the lanes in every sync's scope, and hide what skips them.
				e.Env = append(e.Env, "LANES_EDIT=absent")
				h := historian{rand.New(rand.NewPCG(uint64(seed), 6)), e}
				for range 25 {
					for range 1 + h.IntN(3) {
						h.change()
					}
					e.Land()
					e.Expect(0, "upserted", "sync")
					e.Expect(0, "nothing differs", "reconcile")
				}
			})
		})
	}
}
