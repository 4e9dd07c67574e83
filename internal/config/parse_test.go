package config

import (
	"strings"
	"testing"
)

func TestParseTakesFilesAsPeopleSaveThem(t *testing.T) {
	want := settings{store: "postgres", url: "host=db user=w", passfile: "~/pass file"}
	for _, text := range []string{
		"store=postgres\nurl=host=db user=w\npassfile=~/pass file\n",
		"\ufeff# comment\r\n\r\n STORE = Postgres \r\nUrl=\"host=db user=w\"\r\npassfile='~/pass file'",
		"store=sqlite\rstore=postgres\rurl=host=db user=w\rpassfile=~/pass file\rregister_passfile=x\rrender_key=y",
	} {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestCommentAfterAValueIsRefusedUnlessQuoted(t *testing.T) {
	if got, err := parse("mode=primary # moved"); err == nil || !strings.Contains(err.Error(), "line 1 has a #") || got.mode != "primary" {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := parse(`sqlite="a # b"`); err != nil || got.sqlite != "a # b" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDefaultsAndRelativePaths(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	t.Setenv("XDG_STATE_HOME", "")
	want := Config{
		Store: Postgres, SQLite: "/home/me/.local/state/openRepoTools/lanes-index.sqlite", Schema: "lanes_index",
		Writer: Login{"url", "u", "/conf/pass", "/conf"}, Reader: Login{"reader_url", "", "/conf/pass", "/conf"},
	}
	if got := (settings{url: "u", passfile: "pass"}).resolve("/conf"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCarriesPassword(t *testing.T) {
	for dsn, want := range map[string]bool{
		"postgres://w:secret@db/qa":             true,
		"postgresql://w:@db":                    true,
		"postgres://w%3Asecret@db/qa":           true,
		"postgres://w:se/cret@db/qa":            true,
		"postgres://w:s/e?cr=et@db/qa":          true,
		"postgres://a:1,b:2/qa?user=w@corp":     false,
		"postgres://w:se?cret@db/qa":            true,
		"postgres://w@db/qa?PassWord=secret":    true,
		"postgres://w@db/qa?%70assword=secret":  true,
		"postgres://w@db/qa?sslpassword=secret": true,
		"host=db password = 'secret'":           true,
		"postgres://w@db:5432/qa":               false,
		"postgres://w@[::1]:5432/passwords":     false,
		"host=/run/postgresql user=w":           false,
	} {
		if got := carriesPassword(dsn); got != want {
			t.Errorf("%s: got %v", dsn, got)
		}
	}
}

func FuzzConfiguration(f *testing.F) {
	f.Add("store=sqlite\r\n# x\nurl='a b'", "postgres://w@db/qa?a=%zz")
	f.Add("\xff\xfeu\x00=", "")
	f.Fuzz(func(t *testing.T, text, value string) {
		const secret = "s3cret!"
		_ = carriesPassword(value)
		if _, err := parse(text + "\n" + secret + "\nnot_a_key=" + secret); err == nil || strings.Contains(err.Error(), secret) {
			t.Fatalf("want a refusal that keeps the secret, got %v", err)
		}
		// No earlier line may hide the mode= line, since the toolkit's writes depend on finding it.
		if got, _ := parse(strings.ReplaceAll(text, "\x00", "") + "\nmode=primary"); got.mode != "primary" {
			t.Fatalf("the last line was lost: %+v", got)
		}
	})
}
