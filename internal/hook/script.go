package hook

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"lanes-index/internal/quote"
)

// signature is how every hook that this package writes begins.
const signature = "#!/bin/sh\n# Written by `lanes-index hook install`; `lanes-index hook remove` takes it away.\n"

// hookScript returns the text of the hook. The script always exits 0, since git aborts a transaction whose hook fails.
// It names no path of the checkout, so it goes on working if the checkout is moved.
func hookScript(branch, binDir string) string {
	body := `[ "${1:-}" = committed ] && [ "${LANES_INDEX:-}" != off ] || exit 0

# A fetch from an editor may have a shorter PATH than the shell that installed this.
PATH=$PATH:` + quote.Shell(binDir) + `
export LANES_BRANCH=` + quote.Shell(branch) + `

nudge() {
	checkout=$(git worktree list --porcelain | sed -n '1s/^worktree //p')
	kept=$(git rev-parse --path-format=absolute --git-common-dir)/` + fallbackBinaryPath + `
	# The toolkit's installer puts the Python indexer back, which cannot write this schema.
	found=$(command -v lanes-index) && ! head -c 80 "$found" | grep -q '^#!.*python' &&
		lanes-index sync --detach --workspace "$checkout" && return
	"$kept" sync --detach --workspace "$checkout"
}

while read -r _ _ ref; do
	if [ "$ref" = "refs/remotes/origin/$LANES_BRANCH" ]; then
		(nudge </dev/null >/dev/null 2>&1 &)
	fi
done
exit 0
`
	return signature + checksumLine(body) + body
}

// checksumLine returns the line with which any later release can tell that nobody has edited the hook's body.
func checksumLine(body string) string {
	return fmt.Sprintf("# checksum %.8x\n", sha256.Sum256([]byte(body)))
}

// isUnedited reports whether a hook that has our signature still matches its checksum.
func isUnedited(text string) bool {
	line, body, _ := strings.Cut(strings.TrimPrefix(text, signature), "\n")
	return line+"\n" == checksumLine(body)
}
