package git

import "testing"

func TestRepositoryName(t *testing.T) {
	for url, want := range map[string]string{
		"https://github.com/acme/wip.git":               "acme/wip",
		"https://user:to/k@en@github.com/acme/wip/":     "acme/wip",
		"git@github.com:acme/wip.git":                   "acme/wip",
		"ssh://git@github.com/acme/wip":                 "acme/wip",
		"https://token@git.example.invalid/wip?token=t": "https://git.example.invalid/wip",
		"https://github.com.example.invalid/acme/wip":   "https://github.com.example.invalid/acme/wip",
		"user:token@git.example.invalid:wip.git":        "git.example.invalid:wip",
		"/srv/at@home/wip.git":                          "/srv/at@home/wip",
	} {
		if got, onGitHub := RepositoryName(url); got != want || onGitHub != (want == "acme/wip") {
			t.Errorf("%s: got %s (on GitHub: %v), want %s", url, got, onGitHub, want)
		}
	}
}
