package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"lanes-index/internal/config"
	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/register"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each script makes its shell run lanes-index with the command line so far in COMP_LINE. To complete a word such as
// --level=a, lanes-index prints only the value, act, as bash expects. zsh and fish would replace the whole word with
// that value, so their scripts keep the "--level=" in front.
const (
	bashCompletion = "complete -C lanes-index lanes-index\n"
	zshCompletion  = `(( $+functions[compdef] )) || { autoload -U compinit && compinit; }
_lanes_index() {
  local line="${(j: :)words[1,CURRENT]}" flag=$words[CURRENT-1]
  compset -P '--*=' && flag=${IPREFIX%=}
  case $flag in
    --workspace | --out) _files -/ ;;
    *) compadd -- ${(f)"$(COMP_LINE=$line lanes-index)"} ;;
  esac
}
compdef _lanes_index lanes-index
`
	fishCompletion = `function __lanes_index
  set -l flag (string match --regex -- '^--[^=]*=' (commandline --current-token --cut-at-cursor))
  for word in (env COMP_LINE=(commandline --current-process --cut-at-cursor) lanes-index)
    printf '%s%s\n' "$flag" $word
  end
end
complete -c lanes-index -f -a '(__lanes_index)'
`
)

func (c completionCmd) Run(a *app) error {
	script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Shell]
	_, err := io.WriteString(a.out, script)
	return err
}

// predictFolders completes the name of a folder. It keeps a leading ~/, which the shell has not expanded yet.
func predictFolders(args complete.Args) []string {
	rest, inHome := strings.CutPrefix(args.Last, "~/")
	if !inHome {
		return complete.PredictDirs("*").Predict(args)
	}
	home := config.ExpandHome("~") + "/"
	args.Last = home + rest
	found := complete.PredictDirs("*").Predict(args)
	for i, path := range found {
		found[i] = "~/" + strings.TrimPrefix(path, home)
	}
	return found
}

// completeAndExit answers the shell and exits, if the shell started this process to complete a command line. Otherwise
// it does nothing.
func completeAndExit(ctx func() context.Context, parser *kong.Kong) {
	if os.Getenv("COMP_LINE") == "" {
		return
	}
	lanes := complete.PredictFunc(func(complete.Args) []string {
		// The completion library passes this function only the words after the subcommand, so --workspace is taken from
		// COMP_LINE.
		var session open.Session
		words := strings.Fields(strings.ReplaceAll(os.Getenv("COMP_LINE"), "--workspace=", "--workspace "))
		if at := slices.Index(words, "--workspace"); at >= 0 && at+1 < len(words) {
			session.Workspace = words[at+1]
		}
		directory, err := session.LaneDirectory(ctx())
		if err != nil {
			return nil
		}
		// Invalid lane names are dropped. A row of LANES.md can name a lane with any text, and the shell would insert
		// that text unquoted.
		return slices.DeleteFunc(directory.All(), func(name string) bool { return !register.IsLaneName(name) })
	})
	kongplete.Complete(parser,
		kongplete.WithPredictor("lane", lanes),
		kongplete.WithPredictor("kind", complete.PredictSet(finding.KindNames()...)),
		kongplete.WithPredictor("incident", complete.PredictSet(reads.IncidentKinds()...)),
		kongplete.WithPredictor("level", complete.PredictSet(reads.IncidentLevels()...)),
		kongplete.WithPredictor("register", complete.PredictSet(open.AllSources, "register:")),
		kongplete.WithPredictor("dir", complete.PredictFunc(predictFolders)),
		kongplete.WithPredictor("source", complete.PredictSet("register", "inventory")))
}
