package incident

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
)

func TestTheGuardPassesOnlyACheckoutOfItsRegister(t *testing.T) {
	checkout := t.TempDir()
	passes := func(command, origin string) bool {
		sh := exec.CommandContext(t.Context(), "sh", "-c", `git init -q . && git config remote.origin.url "$1" && `+command, "sh", origin)
		sh.Dir, sh.Env = checkout, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + checkout, "LANES_REPO=" + checkout}
		output, err := sh.CombinedOutput()
		if err != nil && !strings.HasPrefix(string(output), "nothing written: ") {
			t.Fatalf("%s: %v: %s", command, err, output)
		}
		return err == nil
	}
	for _, c := range []struct {
		name, indexedFrom, origin string
		want                      bool
	}{
		{"acme/wip", "", "git@github.com:Acme/WIP.git", true},
		{"acme/wip", "", "https://example.invalid/acme/wip/", true},
		{"acme/wip", "", "git@github.com:not-acme/wip.git", false},
		{"acme/wip", "", "git@github.com:acme/wip-2.git", false},
		{"acme/w.p", "", "git@github.com:acme/wip.git", false},
		{"acme/wip", "ssh://example.invalid/moved/here", "git@example.invalid:moved/here.git", true},
		{"acme/wip", "ssh://example.invalid/moved/here", "git@github.com:acme/wip.git", true},
		// A name with no owner would match everybody's register, so the guard accepts only the origin that was indexed.
		{"wip", "example.invalid:dana/wip", "git@example.invalid:dana/wip.git", true},
		{"wip", "example.invalid:dana/wip", "git@example.invalid:eli/wip.git", false},
		{"wip", "../wip", "/srv/git/wip.git", true},
	} {
		if got := passes(guardCommand(&ident.Register{Source: record.RegisterSource + c.name, Origin: c.indexedFrom}), c.origin); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
