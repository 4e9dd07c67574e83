package migrate

import (
	"testing"

	"lanes-index/db/catalog"
)

func TestWhichIndexesAcceptEveryRow(t *testing.T) {
	for definition, want := range map[string]bool{
		`CREATE INDEX mine ON lanes (owner DESC, "home")`:                                                        true,
		"CREATE INDEX mine ON lanes USING btree (lower(lane)) INCLUDE (home) WHERE (archived = (0)::bigint)":     true,
		"CREATE INDEX mine ON events USING btree (repo) WHERE (verb = ANY (ARRAY['a/b'::text, '100%'::text]))":   true,
		"CREATE INDEX mine ON events USING gin (to_tsvector('english'::regconfig, text)) WITH (fastupdate='on')": true,
		"CREATE INDEX mine -- not unique (yet)\n ON lanes (owner)":                                               true,
		"create  unique index mine on lanes (owner)":                                                             false,
		"CREATE INDEX mine ON landings USING btree (((pr)::integer))":                                            false,
		"CREATE INDEX mine ON landings (lane) WHERE 100 / attempts > 1":                                          false,
		"CREATE INDEX mine ON log_lines (json_extract(raw, '$.home'))":                                           false,
		"CREATE INDEX mine ON log_lines (raw ->> 'home')":                                                        false,
	} {
		if got := acceptsEveryRow(catalog.Object{Create: []string{definition}}); got != want {
			t.Errorf("%s: want %v", definition, want)
		}
	}
}
