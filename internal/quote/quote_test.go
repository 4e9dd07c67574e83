package quote

import (
	"os/exec"
	"testing"
)

func TestShellQuoteSurvivesARealShell(t *testing.T) {
	for _, text := range []string{"", "plain/path", "a b", `it's $(false) "x" \ ~ *`, "a;b", "a\nb"} {
		if got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+Shell(text)).Output(); string(got) != "["+text+"]" {
			t.Errorf("%q came back as %q (%v)", text, got, err)
		}
	}
}
