package storetest

import (
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/reads"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

// On SQLite, half of a search runs on a second connection, which must not see what was written since the first
// connection began its snapshot.
func TestASearchSeesOneSnapshot(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{config.SQLite, config.Postgres} {
		index, store := synced.Index(t, engine, "08:00 a NOTED — needle\n09:00 a [HOLD] o/r main needle", story.Now)
		expectFiles := func(v *reads.View, want string) {
			answer, err := reads.Search{Words: []string{"needle"}}.Ask(t.Context(), v)
			testbed.Must(t, err)
			story.Expect(t, want, story.Table(answer.Items, "File"))
		}
		synced.Read(t, index, func(v *reads.View) {
			store.Exec("UPDATE register_lines SET raw = 'gone'; UPDATE derivations SET revision = revision + 1")
			expectFiles(v, "lanes/LANES.md\nlanes/log/a.md")
		})
		synced.Read(t, index, func(v *reads.View) { expectFiles(v, "lanes/log/a.md") })
	}
}
