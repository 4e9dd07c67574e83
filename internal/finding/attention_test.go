package finding_test

import (
	"testing"

	"lanes-index/internal/reads"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

func TestAttention(t *testing.T) {
	story.Run(t, synced.Asking(reads.Attention{}.Ask, "Kind Lane Object Repo UTC"), []story.Case{
		{"a collision has an item for each lane", `
			11:00 a CLAIMED o/r#1
			11:01 a CLAIMED o/r#01
			10:00 b CLAIMED O/R#1`, `
			collision|b|O/R#1|o/r|10:00
			collision|a|o/r#01|o/r|11:01`},
		{"so has a takeover cycle", `
			09:00 b TAKEOVER o/r#1 ← lane:a
			10:00 c TAKEOVER o/r#1 ← lane:b
			11:00 a TAKEOVER o/r#1 ← lane:c`, `
			collision|b|o/r#1|o/r|09:00
			collision|c|o/r#1|o/r|10:00
			collision|a|o/r#1|o/r|11:00`},
		{"a landing in another lane's freeze, and not in its own", `
			11:40 a [HOLD] o/r main
			11:50 a [LANDING] PR #1 into o/r main
			11:51 b [LANDING] PR #2 into o/r main
			11:52 b [LANDING] PR #3 into o/s main`, `
			landing-in-freeze|b|o/r#2|o/r|11:51
			freeze|a|-|o/r|11:40`},
		{"a landing is stale after 30 minutes from its last attempt", `
			11:29 a [LANDING] PR #1 into o/r main
			11:30 a [LANDING] PR #2 into o/r main
			08:00 a [LANDING] PR #3 into o/r main
			11:45 a [LANDING] PR #3 into o/r main`, `stale-landing|a|o/r#1|o/r|11:29`},
		{"a claim is stale after 4 hours", `
			07:59 a CLAIMED o/r#1
			08:00 a CLAIMED o/r#2
			07:00 a OPENED o/r#3`, `stale-claim|a|o/r#1|o/r|07:59`},
		{"an ended holder has an item for each hold, and is not silent too", `
			01T08:00 a OPENED o/r#1
			01T08:01 a OPENED o/r#2
			01T08:02 a OPENED o/r#3
			01T09:00 a ENDED
			11:00 b TAKEOVER o/r#3`, `
			ended-holder|a|o/r#1|o/r|01T08:00
			ended-holder|a|o/r#2|o/r|01T08:01`},
		{"a holder is silent after 24 hours without any line", `
			04T11:59 a OPENED o/r#1
			04T12:00 b OPENED o/r#2
			01T08:00 c OPENED o/r#3
			11:00 c [LANDED] PR #9
			01T08:00 d NOTED
			01T08:00 e OPENED o/r#4
			01T09:00 e OPENED o/s#4`, `
			silent-holder|e|-|-|01T09:00
			silent-holder|a|o/r#1|o/r|04T11:59`},
		{"a queue counts only behind a freeze", `
			11:00 a [HOLD] o/r main
			11:10 b [QUEUED-HOLD] o/r main
			11:20 b [QUEUED-HOLD] o/s main`, `
			freeze|a|-|o/r|11:00
			queued-freeze|b|-|o/r|11:10`},
		{"lines that do not count", `
			LANES.md: LANDING - lane b, PR #1
			LANES.md: prose about lane b
			log/a.md: junk`, `
			unreadable|b|-|-|-
			unreadable|a|-|-|-`},
	})
}
