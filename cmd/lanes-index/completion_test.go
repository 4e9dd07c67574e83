package main

import (
	"path/filepath"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// zshTabCompletionScript is a script that types a line and a tab into a real zsh, and prints the completed line.
const zshTabCompletionScript = `zmodload zsh/zpty
zpty z zsh -f -i
zpty -w z 'eval "$(lanes-index completion zsh)"; show() { print -r -- "[$BUFFER]"; exit }; zle -N show; bindkey "^T" show; print ready$?'
zpty -r z said '*ready0*'
zpty -w -n z "$1"$'\t\C-t'
zpty -r z said '*\[lanes-index*\]*'
print -r -- "$said"`

func TestCompletionInRealShells(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	testbed.WriteFile(t, filepath.Join(e.Home, "checkouts", "file"), "")
	zsh, fish := testbed.ProgramOrSkip(t, "zsh"), testbed.ProgramOrSkip(t, "fish")
	for typed, want := range map[string]string{
		"holds --lane=gad": "--lane=gadget-3", "holds --lane gad": "gadget-3", "holds --workspace ~/che": "~/checkouts",
	} {
		line := "lanes-index " + typed
		for shell, args := range map[string][]string{
			zsh:  {"-f", "-c", zshTabCompletionScript, "zsh", line},
			fish: {"--no-config", "-c", "lanes-index completion fish | source; complete -C $argv[1]", line},
		} {
			if r := e.Wait(e.Start(shell, args...)); !strings.Contains(r.Stdout, want) {
				t.Errorf("%s in %s: want %s, got %+v", typed, shell, want, r)
			}
		}
	}
}
