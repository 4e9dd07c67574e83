package register

import (
	"strings"
	"testing"
)

func TestPresumedRepos(t *testing.T) {
	const laneAndStamp = " — lane a (Osprey), window w, 2026-10-05T08:00:00Z: "
	check := func(kind, line, want string) {
		t.Helper()
		if got := strings.Join(PresumedRepos(kind, line), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	for want, texts := range map[string][]string{
		"acme/mint": {
			"acme/mint main", "acme/mint master", "Acme/Mint Trunk for the upgrade", "acme/mint", "acme/mint — release 1.2 is being cut",
			"acme/mint for the upgrade", "acme/mint 89abcdef0", "acme/mint, until noon", "`acme/mint` main", "**acme/mint** (master)",
			"acme/mint:main", "acme/mint@master", "acme/mint/main", "acme/mint origin/main", "acme/mint.git main", "acme/mint's main",
			"https://github.com/acme/mint/tree/main", "git@github.com:acme/mint.git master", "main of acme/mint", "freezing acme/mint master",
			"acme/mint branch master", "acme/mint master until acme/kiln is green", "acme/mint main, acme/kiln main is not affected",
			"acme/mint main, acme/kiln#3 must land first", "acme/mint main — acme/kiln main", "acme/mint main, please",
			"acme/mint cluster upgrade", "acme/mint all branches", "acme/mint main; acme/kiln main stays open", "acme/mint main 89abcde; expect delays",
		},
		"mint": {"mint main", "mint master for the upgrade", "mint/main", "mint — upgrade"},
		"acme/mint acme/kiln": {"acme/mint and acme/kiln main", "acme/mint main, acme/kiln main for the upgrade", "acme/mint master + acme/kiln",
			"acme/mint main; acme/kiln main", "acme/mint main 89abcde and acme/kiln main 1234567",
		},
		"": {
			"acme/mint release-1.2", "acme/mint release/1.2 for QA", "acme/mint:release-1.2", "acme/mint (release/1.2)", "acme/mint, branch stable",
			"acme/mint staging", "acme/mint v2", "acme/mint phoenix branch", "acme/mint is why kiln main waits", "acme/mint master-v2", "release/1.2", "release/1.2 of acme/mint", "acme/mint/tree/stable", "waiting for acme/mint", "for acme/mint",
			"main — acme/mint", "acme/mint#3", "", "main", "(", "lane", "lane b (",
		},
	} {
		for _, text := range texts {
			check(Hold, Hold+laneAndStamp+text, want)
		}
	}
	check(Hold, "HOLD — acme/mint master, lane a, 2026-10-05T08:00Z", "acme/mint")
	check(Hold, "HOLD — lane a (Osprey), window m: acme/mint master", "acme/mint")
	for want, texts := range map[string][]string{
		"acme/mint": {
			"PR #3 into acme/mint master", "PR #3 into acme/mint", "PR #3 acme/mint main", "PR #3 (acme/mint) into main", "PR #3 into main of acme/mint",
			"PR #3 https://github.com/acme/mint/pull/3", "PR #3 into acme/mint master — after the merge into acme/kiln main", "PR #3 into acme/mint → 4f2a9c1",
			"PR #3 in acme/mint — splits it into acme/kiln",
		},
		"": {"PR #3", "PR #3 into acme/mint release-1.2", "PR #3 into main", "PR #3 — needs acme/mint", "PR #3 of acme/mint into release/2", "PR #3 — docs", "PR #3 → 4f2a9c1 done"},
	} {
		for _, text := range texts {
			check(Landing, Landing+laneAndStamp+text, want)
		}
	}
}
