package rowstest

import (
	"os"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/reads"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

func TestMain(m *testing.M) { os.Exit(testbed.Suite{M: m}.Run()) }

func TestEveryLoaderKeepsTheContract(t *testing.T) {
	t.Parallel()
	for shape, text := range map[string]string{"one register": story.AsOneRegister(Story), "joined": Story} {
		t.Run(shape+"/sources", func(t *testing.T) {
			registers, rows := story.Rows(text)
			Run(t, registers, rows)
		})
		for _, engine := range []string{config.SQLite, config.Postgres} {
			t.Run(shape+"/"+engine, func(t *testing.T) {
				t.Parallel()
				index, _ := synced.Index(t, engine, text, story.Now)
				synced.Read(t, index, func(view *reads.View) { Run(t, view.Registers, view.Rows) })
			})
		}
	}
}
