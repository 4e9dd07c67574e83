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

	"lanes-index/internal/hook"
	"lanes-index/internal/reads"
	"lanes-index/internal/register"
	"lanes-index/internal/workspace"
)

type hookCmd struct {
	Install hookInstallCmd `cmd:"" help:"Add a reference-transaction hook to the workspace."`
	Remove  hookRemoveCmd  `cmd:"" help:"Remove the hook that install added."`
}

type (
	hookInstallCmd struct{}
	hookRemoveCmd  struct{}
)

func (hookInstallCmd) Run(ctx context.Context, a *app) error { return a.changeHook(ctx, hook.Install) }
func (hookRemoveCmd) Run(ctx context.Context, a *app) error  { return a.changeHook(ctx, hook.Remove) }

func (a *app) changeHook(ctx context.Context, change func(context.Context, workspace.Workspace) (string, error)) error {
	ws, err := a.workspace(ctx)
	if err != nil {
		return err
	}
	done, err := change(ctx, ws)
	if err == nil {
		a.out.Linef("lanes-index hook: %s", done)
	}
	return err
}

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Run prints what makes the shell call us back with COMP_LINE set.
func (c completionCmd) Run(a *app) error {
	script := "complete -C lanes-index lanes-index\n"
	switch c.Shell {
	case "zsh":
		script = "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\n" +
			"autoload -U +X bashcompinit && bashcompinit\n" + script
	case "fish":
		script = "complete -c lanes-index -f -a '(env COMP_LINE=(commandline --current-process --cut-at-cursor) lanes-index)'\n"
	}
	_, err := io.WriteString(a.out, script)
	return err
}

// completeAndExit answers a shell's completion request, if this process is one.
func completeAndExit(ctx context.Context, parser *kong.Kong) {
	if os.Getenv("COMP_LINE") == "" {
		return
	}
	lanes := complete.PredictFunc(func(complete.Args) []string {
		// The library shows a predictor only its own command's words.
		var session reads.Session
		words := strings.Fields(strings.ReplaceAll(os.Getenv("COMP_LINE"), "--workspace=", "--workspace "))
		if at := slices.Index(words, "--workspace"); at >= 0 && at+1 < len(words) {
			session.Workspace = words[at+1]
		}
		names, err := reads.Ask(ctx, session, reads.LaneNames)
		if err != nil {
			return nil
		}
		// A row can name a lane with any text, and the shell would insert it unquoted.
		return slices.DeleteFunc(names.Items[0].All(), func(name string) bool { return !register.IsLaneName(name) })
	})
	kongplete.Complete(parser,
		kongplete.WithPredictor("lane", lanes),
		kongplete.WithPredictor("kind", complete.PredictSet(reads.KindNames()...)),
		kongplete.WithPredictor("dir", complete.PredictDirs("*")),
		kongplete.WithPredictor("source", complete.PredictSet("register", "inventory")))
}
