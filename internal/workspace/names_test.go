package workspace

import (
	"strings"
	"testing"
)

func TestSameRegister(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"https://git.example.com/acme/bo-wip", "ssh://git@GIT.example.com:2222/Acme/bo-wip.git", true},
		{"git@git.example.com:acme/bo-wip", "https://git.example.com/acme/bo-wip", true},
		{"acme/bo-wip", "https://git.example.com/group/acme/bo-wip", true},
		{"acme/bo-wip", "work:acme/bo-wip", true},
		{"acme/bo-wip", "Acme/Bo-Wip", true},
		{"file:///srv/acme/bo-wip", "/srv/acme/bo-wip", true},
		{"https://git.example.com/acme/bo-wip", "https://git.example.org/acme/bo-wip", false},
		{"https://git.example.com/acme/bo-wip", "https://git.example.com/group/acme/bo-wip", false},
		{"acme/bo-wip", "https://git.example.com/notacme/bo-wip", false},
		{"acme/bo-wip", "/srv/acme/bo-wip", false},
		{"acme/bo-wip", "file:///srv/acme/bo-wip", false},
		{"bo-wip", "https://git.example.com/acme/bo-wip", false},
	} {
		a, b := "register:"+c.a, "register:"+c.b
		if SameRegister(a, b) != c.same || SameRegister(b, a) != c.same {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.same)
		}
	}
}

func TestATypedNameFitsTheStoredOnes(t *testing.T) {
	const bo = "register:ssh://git.example.com/acme/bo-wip"
	stored := []string{"inventory:bo-wip", "register:acme/ana-wip", "register:other/ana-wip", bo}
	for typed, want := range map[string]string{
		"bo-wip": bo, "BO-WIP": bo, "acme/bo-wip": bo, "register:acme/bo-wip": bo, "https://git.example.com/acme/bo-wip.git": bo,
		"acme/ana-wip": "register:acme/ana-wip", "git@github.com:acme/ana-wip.git": "register:acme/ana-wip",
		"ana-wip": "register:acme/ana-wip register:other/ana-wip", "wip": "", "register:bo-wip": "",
	} {
		if got := strings.Join(SourcesNamedBy(typed, stored), " "); got != want {
			t.Errorf("%s fits %q, want %q", typed, got, want)
		}
	}
	twoHosts := []string{bo, "register:https://git.example.org/acme/bo-wip"}
	if got := StoredName("register:acme/bo-wip", twoHosts); got != "register:acme/bo-wip" {
		t.Errorf("a name that fits two hosts was taken for %s", got)
	}
}
