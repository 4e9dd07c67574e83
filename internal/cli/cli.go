// Package cli is the command line. Answers go to stdout and notes to stderr;
// an error is printed once, here, where it becomes an exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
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

// commandLine has the flags that every command takes.
type commandLine struct {
	Workspace string           `help:"The register's checkout. Default: the one that the toolkit uses, or the one around the current directory." placeholder:"DIR" predictor:"dir"`
	Verbose   bool             `help:"Log each step, with how long it took, to stderr."`
	Version   kong.VersionFlag `help:"Print the version."`
}

// app is what every command runs with.
type app struct {
	version, chosenWorkspace string
	verbose                  bool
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

// Main runs one command line and returns its exit code.
func Main(version string, args []string) int {
	// The other PG* variables can be overridden for each login; pgx gives no way to ignore this one.
	_ = os.Unsetenv("PGSERVICE")
	var line commandLine
	parser := newParser(&line, version, commandsFor(args))
	ctx := sync.OnceValue(untilSignalled) // it starts threads, and the shortest commands have no use for it
	completeAndExit(ctx, parser)

	a := &app{version: version, out: term.NewScreen(os.Stdout), notes: term.NewScreen(os.Stderr)}
	invoked, err := parser.Parse(args)
	if err != nil {
		return a.finish(usageError(err, args))
	}
	a.chosenWorkspace, a.verbose = line.Workspace, line.Verbose
	for _, doubt := range doubtfulFlags(invoked) {
		a.note(doubt)
	}
	if err := invoked.BindToProvider(ctx); err != nil {
		return a.finish(err)
	}
	if line.Verbose {
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})))
	}
	defer steps.Start("done", slog.String("command", invoked.Selected().Name))()
	err = invoked.Run(a)
	if err != nil && ctx().Err() != nil {
		err = context.Cause(ctx()) // whatever failed, failed because of this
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
