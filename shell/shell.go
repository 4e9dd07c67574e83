// Package shell embeds the nudge, so that the git hook and a writer run the same lines.
package shell

import _ "embed"

// Nudge defines the shell function lanes_index_nudge.
//
//go:embed nudge.sh
var Nudge string
