package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestTwoPeoplesWorkstationsOfOneName(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			const ended = "row kiln-1 ENDED\n-2h kiln-1 ENDED"
			people := newTeam(t, store, "acme/dana-wip", ended, "acme/eli-wip", ended)
			dana, eli := people[0], people[1]
			for e, path := range map[*testbed.Estate]string{dana: "/dana/kiln", eli: "/eli/kiln"} {
				listing := filepath.Join(e.Root, "inventory")
				testbed.WriteFile(t, listing, strings.ReplaceAll("TREE|Osprey|kiln-1|legacy|"+path+"|b||ENDED|1||0|||2|0|p\n", "|", "\x1f"))
				e.Env = append(e.Env, "LANES_EDIT="+testbed.ProjectPath("testdata/sample/lanes-edit.sh"), "STAND_IN_INVENTORY="+listing)
			}
			inventory := []string{"sync", "--source", "inventory"}
			declaration := filepath.Join(dana.Home, ".agents", "workspace.yaml")
			testbed.Must(t, os.Remove(declaration))
			dana.Expect(0, "inventory:Osprey ("+store+") - 1 upserted", inventory...)
			dana.DeclareRepository("acme/dana-wip")
			// Now that Dana declares a repository, this sync records that her inventory belongs to that register.
			dana.Expect(0, "inventory:Osprey ("+store+") - 0 upserted, 0 removed", inventory...)
			eli.Expect(0, "inventory:Osprey@acme/eli-wip ("+store+") - 1 upserted, 0 removed", inventory...)
			dana.Expect(0, "inventory:Osprey ("+store+") - the index is current", inventory...)
			eli.Expect(0, "nothing differs", "reconcile", "--source", "inventory:Osprey@acme/eli-wip")
			dana.Expect(2, "not this workstation's", "sync", "--source", "inventory:Osprey@acme/eli-wip")
			eli.Expect(0, "written by:  Osprey, lanes-index dev\n  belongs to:  register:acme/eli-wip", "status")

			type unsaved struct{ Source, Cause string }
			found := func(e *testbed.Estate, args ...string) []string {
				return story.Table(decodeJSON[[]unsaved](t, e.Expect(0, "", append(args, "--worktrees", "--json")...).Stdout), "Source Cause")
			}
			const hers, his = "register:acme/dana-wip|in Osprey:/dana/kiln", "register:acme/eli-wip|in Osprey:/eli/kiln"
			story.Expect(t, hers+"\n"+his, slices.Sorted(slices.Values(found(dana, argsForAllRegisters("incidents")...))))
			story.Expect(t, his, found(eli, "incidents", "--index"))

			_, site := startServer(t, dana, "--source dana-wip")
			_, page := httpGet(t, site+"worktrees")
			owners := regexp.MustCompile(`(?s)href="/lanes/([^"]+)".*?(/\w+/kiln)\b`).FindAllStringSubmatch(page, -1)
			story.Expect(t, "eli-wip%2Fkiln-1 /eli/kiln\nkiln-1 /dana/kiln", slices.Sorted(slices.Values(lists.Map(owners, func(found []string) string { return found[1] + " " + found[2] }))))

			// A machine that has lost its workspace goes on writing the same inventory, which lanes-index.status.json
			// names. Once that file is gone too, the machine is refused, since the inventory of its name belongs to
			// somebody else.
			testbed.Must(t, errors.Join(os.Remove(declaration), os.RemoveAll(filepath.Join(eli.Home, ".agents"))))
			dana.Expect(0, "inventory:Osprey ("+store+") - the index is current", inventory...)
			eli.Expect(0, "inventory:Osprey@acme/eli-wip ("+store+") - the index is current", inventory...)
			testbed.Must(t, os.Remove(eli.StatePath("lanes-index.status.json")))
			eli.Expect(2, "belongs to register:acme/dana-wip", inventory...)

			dana.Expect(0, "forget inventory:Osprey@acme/eli-wip`", "forget", "register:acme/eli-wip", "--dry-run")
			dana.Expect(0, "it belongs to register:acme/dana-wip", "forget", "inventory:Osprey", "--dry-run")
			dana.Expect(0, "1 removed", "forget", "inventory:Osprey")
			eli.DeclareRepository("acme/eli-wip")
			eli.Expect(0, "inventory:Osprey@acme/eli-wip", inventory...)
		})
	}
}

func TestASmallSyncDoesNotAskForTheWorkstationsName(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	e.Env = append(e.Env, "STAND_IN_WORKSTATION=Heron")
	e.Log("widget-1", "NOTED", "lane:widget-1")
	e.Land()
	e.Expect(0, "upserted", "sync")
	e.Expect(0, `"written_by": "Osprey"`, "status", "--json")
	e.Expect(0, "nothing differs", "reconcile")
	e.Log("widget-1", "NOTED", "lane:widget-1")
	e.Land()
	e.Expect(0, "upserted", "sync")
	e.Expect(0, "written by:  Heron, lanes-index dev", "status")
}
