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
		said, err := sh.CombinedOutput()
		if err != nil && !strings.HasPrefix(string(said), "nothing written: ") {
			t.Fatalf("%s: %v: %s", command, err, said)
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
		// A name with no owner fits everybody's register, so only the origin from which it was indexed will do.
		{"wip", "example.invalid:dana/wip", "git@example.invalid:dana/wip.git", true},
		{"wip", "example.invalid:dana/wip", "git@example.invalid:eli/wip.git", false},
		{"wip", "../wip", "/srv/git/wip.git", true},
	} {
		if got := passes(guard(&ident.Register{Source: record.RegisterSource + c.name, Origin: c.indexedFrom}), c.origin); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
