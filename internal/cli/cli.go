// Package cli is the command line. Answers go to stdout and notes to stderr;
// an error is printed once, here, where it becomes an exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/alecthomas/kong"

	"lanes-index/internal/fault"
	"lanes-index/internal/helper"
	"lanes-index/internal/steps"
	"lanes-index/internal/term"
	"lanes-index/internal/workspace"
)

// The exit codes, which the toolkit and other programs rely on.
const (
	exitFailed       = 1
	exitRefused      = 2
	exitCannotAnswer = 3
	exitNothing      = 8
	exitUsage        = 64
	exitSQLRegister  = 78
)

type commandLine struct {
	Workspace string           `help:"The register's checkout. Default: the one that the toolkit uses, or the one around the current directory." placeholder:"DIR" predictor:"dir"`
	Verbose   bool             `help:"Log each step, with how long it took, to stderr."`
	Version   kong.VersionFlag `help:"Print the version."`

	Sync      syncCmd      `cmd:"" group:"keep" help:"Bring the index up to what has landed."`
	Status    statusCmd    `cmd:"" group:"keep" help:"Show how fresh the index is, and what last went wrong."`
	Reconcile reconcileCmd `cmd:"" group:"keep" help:"Compare every column with the source, and repair the difference."`
	Migrate   migrateCmd   `cmd:"" group:"keep" help:"Create or upgrade the store. Needs no workspace."`
	Forget    forgetCmd    `cmd:"" group:"keep" help:"Remove one register or inventory from the store."`

	Serve  serveCmd  `cmd:"" group:"index" help:"Serve the read-only dashboard."`
	SQL    sqlCmd    `cmd:"" group:"index" name:"sql" help:"Run one read-only SQL statement."`
	Export exportCmd `cmd:"" group:"index" help:"Write the files behind the toolkit's own --index reads."`

	Hook        hookCmd       `cmd:"" group:"setup" help:"Nudge the index whenever a fetch or a push moves origin's branch."`
	Completion  completionCmd `cmd:"" group:"setup" help:"Print the line that turns on completion in bash, zsh or fish."`
	Mode        modeCmd       `cmd:"" group:"setup" help:"Print 'index'. The toolkit asks this before every write."`
	Register    registerCmd   `cmd:"" group:"setup" help:"With 'read', print 'mode index'. Newer toolkits ask this before they read."`
	Help        helpCmd       `cmd:"" group:"setup" help:"Explain a command."`
	ShowVersion versionCmd    `cmd:"" group:"setup" name:"version" help:"Print the version."`
}

// app is what every command runs with.
type app struct {
	version, chosenWorkspace string
	out, notes               *term.Screen
	noting                   sync.Mutex
}

func (a *app) workspace(ctx context.Context) (workspace.Workspace, error) {
	return workspace.Find(ctx, a.chosenWorkspace, helper.Find())
}

func (a *app) note(text string) {
	a.noting.Lock()
	defer a.noting.Unlock()
	a.notes.Linef("lanes-index: %s", text)
	_ = a.notes.Flush() // there is nowhere left to report it
}

// exitError chooses the exit code. With no cause, the command has said all there is.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

func usagef(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

var groups = []kong.Group{
	{Key: "keep", Title: "Keep the index:"},
	{Key: "ask", Title: "Ask the sources, or the index with --index:"},
	{Key: "index", Title: "Read the index:"},
	{Key: "setup", Title: "Set up:"},
}

func newParser(line *commandLine, version string) *kong.Kong {
	parser := kong.Must(line, append(readCommands("ask"),
		kong.Name("lanes-index"),
		kong.Description("Keeps a derived SQL index of a lane register, and answers questions across lanes.\n\n"+
			"Start with `lanes-index sync`, then `lanes-index incidents`."),
		kong.Vars{"version": "lanes-index " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.ExplicitGroups(groups),
	)...)
	// The help has the groups in the order of their commands, and the reads were added last.
	place := func(node *kong.Node) int { return slices.Index(groups, *node.Group) }
	slices.SortStableFunc(parser.Model.Children, func(a, b *kong.Node) int { return place(a) - place(b) })
	return parser
}

// Main runs one command line and returns its exit code.
func Main(version string, args []string) int {
	// The other PG* variables can be overridden for each login; pgx gives no way to ignore this one.
	_ = os.Unsetenv("PGSERVICE")
	var line commandLine
	parser := newParser(&line, version)
	ctx := untilSignalled()
	completeAndExit(ctx, parser)

	a := &app{version: version, out: term.NewScreen(os.Stdout), notes: term.NewScreen(os.Stderr)}
	invoked, err := parser.Parse(args)
	if err != nil {
		return a.finish(usageError(err, args))
	}
	a.chosenWorkspace = line.Workspace
	for _, doubt := range doubtfulFlags(invoked) {
		a.note(doubt)
	}
	invoked.BindTo(ctx, (*context.Context)(nil))
	if line.Verbose {
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})))
	}
	defer steps.Start("done", slog.String("command", invoked.Selected().Name))()
	err = invoked.Run(a)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx) // whatever failed, failed because of this
	}
	return a.finish(err)
}

func (a *app) finish(err error) int {
	flushErr := a.out.Flush()
	if flushErr != nil && !errors.Is(flushErr, syscall.EPIPE) {
		err = fmt.Errorf("cannot write the answer: %w", flushErr)
	}
	if err == nil {
		return 0
	}
	exit, chosen := errors.AsType[exitError](err)
	kind := fault.KindOf(err)
	switch {
	case kind == fault.Refused:
		a.note("REFUSED: " + err.Error())
		return exitRefused
	case !chosen || exit.cause != nil:
		a.note(err.Error())
	}
	switch {
	case chosen:
		return exit.code
	case kind == fault.BadInput:
		return exitUsage
	case kind == fault.NotFound:
		return exitNothing
	}
	return exitFailed
}
