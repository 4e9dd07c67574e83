package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
)

var longRun = flag.Bool("long", false, "repeat the seeded tests 25 times as often")

// TestMain puts this test binary on PATH as lanes-index, so the race detector covers it too.
func TestMain(m *testing.M) {
	testscript.Main(testbed.Suite{M: m}, map[string]func(){"lanes-index": main})
}

// TestScripts runs the scripts in testdata/both on SQLite and on Postgres, to show that the two behave alike, and those
// in testdata/sqlite and testdata/postgres on that store alone. Each script starts with the sample register pushed from
// $WORK/wip, and with an empty store.
func TestScripts(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			both, _ := filepath.Glob("testdata/both/*.txtar")
			storeSpecific, _ := filepath.Glob("testdata/" + store + "/*.txtar")
			testscript.Run(t, testscript.Params{
				Files: append(both, storeSpecific...), Cmds: scriptCommands,
				Condition: func(name string) (bool, error) { return name == store, nil },
				Setup:     func(env *testscript.Env) error { return setUpScriptEstate(env, store) },
			})
		})
	}
}

type estateKey struct{}

func setUpScriptEstate(env *testscript.Env, store string) error {
	t, ok := env.T().(testing.TB)
	if !ok {
		return errors.New("testscript gave no testing.TB")
	}
	e := testbed.NewIn(t, env.WorkDir, store)
	env.Values[estateKey{}] = e
	env.Vars = append(append(env.Vars, e.Env...),
		"STORE="+store, "CONFIG="+e.ConfigPath(), "STATE="+e.StatePath(""), "DB="+e.Store.Path,
		"SAMPLE="+testbed.ProjectPath("testdata/sample"), "SHELL_DIR="+testbed.ProjectPath("shell"),
		"ADDRESS="+e.Store.Address, "SERVER="+e.Store.Server, "DATABASE="+e.Store.Database, "WRITER="+e.Store.Writer,
		"READER="+e.Store.Reader, "PASSFILE="+e.Store.Passfile, "PASSWORD="+testbed.Password, "US=\x1f",
		fmt.Sprint("SCHEMA=", record.Schema), fmt.Sprint("NEXT_SCHEMA=", record.Schema+1))
	// The files that a script puts in bin are stand-ins for programs, so they must be executable.
	standIns, _ := filepath.Glob(filepath.Join(env.WorkDir, "bin", "*"))
	for _, path := range standIns {
		testbed.Must(t, os.Chmod(path, 0o755))
	}
	return nil
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	// `exits CODE ARGS...` runs lanes-index, and fails on another exit code or if the output holds the password.
	"exits": withEstate(func(ts *testscript.TestScript, _ *testbed.Estate, args []string) {
		code := 0
		err := ts.Exec("lanes-index", args[1:]...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			code, err = exit.ExitCode(), nil
		}
		if ts.Check(err); strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit %d, want %s", code, args[0])
		}
		if strings.Contains(ts.ReadFile("stdout")+ts.ReadFile("stderr"), testbed.Password) {
			ts.Fatalf("the password is in the output")
		}
	}),
	// `log LANE VERB OBJECT...` appends a line to a lane's log.
	"log": withEstate(func(_ *testscript.TestScript, e *testbed.Estate, args []string) {
		e.Log(args[0], args[1], strings.Join(args[2:], " "))
	}),
	// `land` commits and pushes the checkout, and sets $TIP to the commit's first twelve digits.
	"land": withEstate(func(ts *testscript.TestScript, e *testbed.Estate, _ []string) { ts.Setenv("TIP", e.Land()[:12]) }),
	// `put FILE LINE...` replaces a file with the lines, and `append FILE LINE...` adds them to it. Both give a new
	// file the mode 0600.
	"put": withEstate(func(ts *testscript.TestScript, _ *testbed.Estate, args []string) { putLines(ts, os.O_TRUNC, args) }),
	"append": withEstate(func(ts *testscript.TestScript, _ *testbed.Estate, args []string) {
		putLines(ts, os.O_APPEND, args)
	}),
	// `admin SQL...` runs SQL on the store as the administrator, without going through lanes-index.
	"admin": withEstate(func(_ *testscript.TestScript, e *testbed.Estate, args []string) {
		e.Store.Exec(strings.Join(args, " "))
	}),
	// `query SQL` prints rows from the store, with their values joined by |.
	"query": withEstate(func(ts *testscript.TestScript, e *testbed.Estate, args []string) {
		_, _ = fmt.Fprintln(ts.Stdout(), e.Store.Text(args[0]))
	}),
	// `dump FILE` writes all the store's rows to the file. `content FILE` does too, but hides when each row was
	// written.
	"dump": withEstate(func(ts *testscript.TestScript, e *testbed.Estate, args []string) {
		putLines(ts, os.O_TRUNC, append(args, e.Store.Dump()...))
	}),
	"content": withEstate(func(ts *testscript.TestScript, e *testbed.Estate, args []string) {
		putLines(ts, os.O_TRUNC, append(args, e.Store.DumpWithoutWriteDetails()...))
	}),
	// `wipe` drops every table and view of the store.
	"wipe": withEstate(func(_ *testscript.TestScript, e *testbed.Estate, _ []string) { e.Store.Wipe() }),
}

func withEstate(run func(*testscript.TestScript, *testbed.Estate, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		e, ok := ts.Value(estateKey{}).(*testbed.Estate)
		if negated || !ok {
			ts.Fatalf("this command takes no !")
		}
		run(ts, e, args)
	}
}

func putLines(ts *testscript.TestScript, mode int, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	ts.Check(err)
	_, err = file.WriteString(strings.Join(args[1:], "\n") + "\n")
	ts.Check(errors.Join(err, file.Close()))
}
