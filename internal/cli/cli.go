// Package cli is the command line. Answers go to stdout, and notes go to stderr. A command returns its error to this
// package, which prints the error once and turns it into an exit code.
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

// These are the exit codes, which the toolkit and other programs rely on.
const (
	exitFailed       = 1
	exitRefused      = 2
	exitCannotAnswer = 3
	exitNothingFound = 8
	exitUsage        = 64
	exitSQLRegister  = 78
)

// globalFlags holds the flags that every command takes.
type globalFlags struct {
	Workspace string           `help:"The register's checkout. Default: the one that the toolkit uses, or the one around the current directory." placeholder:"DIR" predictor:"dir"`
	Verbose   bool             `help:"Log each step, with how long it took, to stderr."`
	Version   kong.VersionFlag `help:"Print the version."`
}

// app holds what every command needs: the version, the global flags, and the screens for stdout and stderr.
type app struct {
	version, chosenWorkspace string
	verbose                  bool
	out, notes               *term.Screen
	notesMutex               sync.Mutex
}

func (a *app) workspace(ctx context.Context) (workspace.Workspace, error) {
	return workspace.Find(ctx, a.chosenWorkspace, helper.Find())
}

// note prints one line to stderr at once. It is safe to call from several goroutines.
func (a *app) note(text string) {
	a.notesMutex.Lock()
	defer a.notesMutex.Unlock()
	a.notes.Linef("lanes-index: %s", text)
	_ = a.notes.Flush() // If stderr fails, there is nowhere left to report the failure.
}

// exitError is an error that sets the exit code. If cause is nil, the command has already said what went wrong, and
// nothing more is printed.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

// usagef returns an error for a mistake on the command line, which exits with exitUsage.
func usagef(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// Main runs one command line and returns its exit code.
func Main(version string, args []string) int {
	// The other PG* variables can be overridden for each login, but pgx gives no way to ignore PGSERVICE.
	_ = os.Unsetenv("PGSERVICE")
	var globals globalFlags
	parser := newParser(&globals, version, commandsFor(args))
	// The context is made on first use, since catching signals starts threads that the shortest commands do not need.
	ctx := sync.OnceValue(untilSignalled)
	completeAndExit(ctx, parser)

	a := &app{version: version, out: term.NewScreen(os.Stdout), notes: term.NewScreen(os.Stderr)}
	invoked, err := parser.Parse(args)
	if err != nil {
		return a.finish(usageError(err, args))
	}
	a.chosenWorkspace, a.verbose = globals.Workspace, globals.Verbose
	for _, warning := range flagWarnings(invoked) {
		a.note(warning)
	}
	if err := invoked.BindToProvider(ctx); err != nil {
		return a.finish(err)
	}
	if globals.Verbose {
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})))
	}
	defer steps.Start("done", slog.String("command", invoked.Selected().Name))()
	err = invoked.Run(a)
	if err != nil && ctx().Err() != nil {
		err = context.Cause(ctx()) // The signal caused the failure, so the signal is reported.
	}
	return a.finish(err)
}

// finish flushes stdout, prints the command's error if there is one, and returns the exit code.
func (a *app) finish(err error) int {
	flushErr := a.out.Flush()
	if flushErr != nil && !errors.Is(flushErr, syscall.EPIPE) {
		err = fmt.Errorf("cannot write the answer: %w", flushErr)
	}
	if err == nil {
		return 0
	}
	exit, hasExitCode := errors.AsType[exitError](err)
	kind := fault.KindOf(err)
	switch {
	case kind == fault.Refused:
		a.note("REFUSED: " + err.Error())
		return exitRefused
	case !hasExitCode || exit.cause != nil:
		a.note(err.Error())
	}
	switch {
	case hasExitCode:
		return exit.code
	case kind == fault.BadInput:
		return exitUsage
	case kind == fault.NotFound:
		return exitNothingFound
	}
	return exitFailed
}
