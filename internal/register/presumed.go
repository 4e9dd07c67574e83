package register

import (
	"slices"
	"strings"

	"lanes-index/internal/lists"
)

// This file finds the repository of a landing or freeze line as a person would. The line's subject is the first
// repository that it names. A repository that appears only in the reason is not a subject, and neither is one that is
// named with a branch other than the trunk.

var (
	trunkNames = []string{"main", "master", "trunk"}
	// leadInWords may come before the repository's name in a line, as "no merges into" does in "no merges into
	// acme/kiln".
	leadInWords = []string{
		"pr", "on", "of", "in", "into", "onto", "to", "the", "repo", "repository", "branch", "no", "merge", "merges", "merging",
		"freeze", "freezes", "freezing", "frozen", "hold", "holds", "holding", "lock", "locking",
	}
	// phraseEndWords are words that, after a repository's name, are not taken for a branch, as in "acme/kiln until
	// noon".
	phraseEndWords = []string{"for", "until", "while", "during", "because", "frozen", "and", "+", "&"}
	// fieldLabels are the words that are followed by a value, such as a lane's name, which must not be taken for a
	// repository.
	fieldLabels = []string{"lane", "session", "window"}
	// likelyBranchNames are the plain words that, after a repository, more likely name a branch than start a reason.
	likelyBranchNames = []string{"release", "hotfix", "develop", "dev", "development", "staging", "stable", "production", "prod", "next", "beta", "canary", "qa", "lts", "maintenance"}
	// branchPrefixes start branch names such as release/1.2, which would otherwise look like owner/name.
	branchPrefixes = []string{"release", "releases", "hotfix", "feature", "feat", "fix", "origin", "refs"}
)

// proseWord is one word of a line, in lower case and without its markup. The zero value stands for the end of the line.
type proseWord struct {
	text string
	// punctuationBefore and punctuationAfter hold the punctuation that stood around the word.
	punctuationBefore, punctuationAfter string
}

// nextWord returns the first word of text, and the text that follows it.
func nextWord(text string) (_ proseWord, rest string) {
	const markup, punctuation = "`*_\"'“”", "()[]<>,;:.!"
	raw, rest, _ := strings.Cut(strings.TrimLeft(text, " \t"), " ")
	// Most words have no markup, punctuation or apostrophe, and need no trimming.
	if raw != "" && needsNoTrimming(raw[0]) && needsNoTrimming(raw[len(raw)-1]) && !strings.Contains(raw, "'") && !strings.Contains(raw, "’") {
		return proseWord{text: Fold(raw)}, rest
	}
	inner := strings.TrimLeft(raw, markup+punctuation)
	w := proseWord{text: strings.TrimRight(inner, markup+punctuation), punctuationBefore: strings.Trim(raw[:len(raw)-len(inner)], markup)}
	w.punctuationAfter = strings.Trim(inner[len(w.text):], markup)
	w.text = strings.TrimSuffix(strings.TrimSuffix(Fold(w.text), "'s"), "’s")
	return w, rest
}

// needsNoTrimming reports whether a byte at either end of a word is sure to be neither markup nor punctuation.
func needsNoTrimming(c byte) bool { return isNameByte(c) && c != '.' && c != '_' }

// isDash reports whether the word has nothing but dashes and arrows. That is also true at the end of the line.
func (w proseWord) isDash() bool {
	return strings.TrimLeftFunc(w.text, func(r rune) bool { return r == '—' || r == '–' || r == '-' || r == '→' }) == ""
}

func (w proseWord) continuesList() bool {
	return w.punctuationAfter == "," || w.punctuationAfter == ";"
}

func isTrunk(branch string) bool {
	return slices.Contains(trunkNames, strings.TrimPrefix(branch, "origin/"))
}

// PresumedRepos returns the repositories whose main a person would take a landing or freeze line to be about. The names
// are folded, and some of them may not be real repositories.
func PresumedRepos(kind, text string) []string {
	if !IsAboutLanding(kind) {
		// Try the text after the stamp first. The repository is seldom named before the stamp, and an unknown field
		// there could be mistaken for one.
		prose := Entry{Kind: kind, UTC: firstStamp(text)}.TextAfterStamp(text)
		for _, part := range []string{prose, strings.TrimPrefix(text, kind)} {
			if repos := leadingRepos(part); len(repos) > 0 {
				return repos
			}
		}
		return repoBeforeReason(prose)
	}
	if _, target, found := strings.Cut(text, " into "); found && !strings.Contains(afterPRMarker(text[:len(text)-len(target)]), spacedDash) {
		if repos := leadingRepos(target); len(repos) > 0 {
			return repos[:1]
		}
		if branch, _ := nextWord(target); !isTrunk(branch.text) {
			return nil
		}
	}
	head, _, _ := strings.Cut(afterPRMarker(text), spacedDash)
	return lists.First(leadingRepos(head), 1)
}

// repoBeforeReason returns the owner/name at the start of text if plain words of the reason follow it directly, as in
// "acme/mint cluster upgrade". It returns nil if the following words may name a branch.
func repoBeforeReason(text string) []string {
	w, rest := nextWord(skipLeadIn(text))
	repo, branch := splitRepoAndBranch(w.text)
	next, _ := nextWord(rest)
	isPlain := strings.Trim(next.text, "abcdefghijklmnopqrstuvwxyz") == "" && !slices.Contains(likelyBranchNames, next.text)
	mayNameBranch := slices.ContainsFunc(strings.Fields(rest), func(later string) bool {
		w, _ := nextWord(later)
		return isTrunk(w.text) || w.text == "branch"
	})
	if !strings.Contains(repo, "/") || branch != "" || !isPlain || mayNameBranch {
		return nil
	}
	return []string{repo}
}

// afterPRMarker returns what follows the first "PR #" in a landing line, or the empty string.
func afterPRMarker(text string) string {
	_, rest, _ := strings.Cut(text, "PR #")
	return rest
}

// leadingRepos returns the repository, or the list of repositories, that text names after any lead-in words.
func leadingRepos(text string) (repos []string) {
	const maxRepos = 8
	text = skipLeadIn(text)
	for len(repos) < maxRepos {
		repo, rest, listContinues := leadingRepo(text)
		next, afterNext := nextWord(rest)
		// What looks like a further repository may be the start of the reason, as in "acme/mint main, please". To
		// count, it needs a slash or a trunk's name such as main. A comma, a semicolon or a word that endsPhrase
		// accepts must then follow.
		if repo == "" || len(repos) > 0 && (!listContinues && !endsPhrase(next) || !strings.Contains(text[:len(text)-len(rest)], "/") && !endsInTrunk(text, rest)) {
			break
		}
		if leadingCommitID(next.text) != "" {
			rest, listContinues = afterNext, next.continuesList()
			next, afterNext = nextWord(rest)
		}
		repos, text = append(repos, repo), rest
		if next.text == "and" || next.text == "+" || next.text == "&" {
			text = afterNext
		} else if !listContinues {
			break
		}
	}
	return repos
}

// endsInTrunk reports whether text, once its suffix rest is removed, ends in the word main, master or trunk.
func endsInTrunk(text, rest string) bool {
	read := strings.Fields(text[:len(text)-len(rest)])
	last, _ := nextWord(read[len(read)-1])
	return isTrunk(last.text)
}

// skipLeadIn returns text from the first word that may be a repository. It skips who wrote the line and when, and any
// lead-in words. It returns the empty string if the reason or the end of the line comes first.
func skipLeadIn(text string) string {
	for sawTrunk := false; text != ""; {
		w, rest := nextWord(text)
		switch {
		case slices.Contains(fieldLabels, w.text):
			_, rest = nextWord(rest)
			if workstation, _ := nextWord(rest); workstation.punctuationBefore == "(" {
				_, rest, _ = strings.Cut(rest, ")")
			}
		case w.isDash() && sawTrunk: // A dash after "main" starts the reason.
			return ""
		case isTrunk(w.text):
			sawTrunk = true
		case w.isDash() || slices.Contains(leadInWords, w.text) || isNumberOrTime(w.text):
		default:
			return text
		}
		text = rest
	}
	return ""
}

func isNumberOrTime(text string) bool {
	return strings.Trim(text, "#0123456789-:.tz") == "" && strings.ContainsAny(text, "0123456789")
}

// leadingRepo returns the repository with which text starts, if its branch is the trunk or is not given. Otherwise repo
// is empty. It also returns the remaining text, and whether a comma or a semicolon follows.
func leadingRepo(text string) (repo, rest string, comma bool) {
	w, rest := nextWord(text)
	repo, branch := splitRepoAndBranch(w.text)
	next, afterNext := nextWord(rest)
	if branch == "" && next.text == "branch" {
		next, afterNext = nextWord(afterNext)
		branch = next.text
	}
	switch isSetOff := w.punctuationAfter != "" || next.punctuationBefore != ""; {
	case branch != "" && !isTrunk(branch):
		return "", text, false
	case isTrunk(next.text):
		return repo, afterNext, next.continuesList()
	// A bare word that runs into other words is ordinary prose, as in "waiting for".
	case branch == "" && !strings.Contains(repo, "/") && !next.isDash():
		return "", text, false
	case branch != "" || endsPhrase(next) || isSetOff && !strings.HasPrefix(next.text, "release") && !strings.HasPrefix(next.text, "hotfix"):
		return repo, rest, w.continuesList()
	}
	return "", text, false
}

// endsPhrase reports whether the word after a repository's name shows that no branch is named there. That is true of a
// dash, the end of the line, a commit id, and words such as "until".
func endsPhrase(next proseWord) bool {
	return next.isDash() || slices.Contains(phraseEndWords, next.text) || leadingCommitID(next.text) != ""
}

// splitRepoAndBranch splits a word such as owner/name, owner/name:branch or a GitHub URL. The repository is empty if
// the word cannot name one.
func splitRepoAndBranch(text string) (repo, branch string) {
	if _, path, found := strings.Cut(text, "github.com"); found {
		text = strings.TrimLeft(path, "/:")
	}
	repo = prefixWhile(text, func(c byte) bool { return isNameByte(c) || c == '/' })
	if rest := text[len(repo):]; rest != "" {
		if rest[0] != ':' && rest[0] != '@' {
			return "", ""
		}
		branch = rest[1:]
	}
	parts := strings.SplitN(strings.TrimSuffix(repo, "/"), "/", 3)
	if last := len(parts) - 1; last == 2 || last == 1 && isTrunk(parts[1]) {
		parts, branch = parts[:last], strings.TrimPrefix(parts[last], "tree/")
	}
	if strings.HasPrefix(branch, "pull/") {
		branch = ""
	}
	if slices.Contains(branchPrefixes, parts[0]) {
		return "", ""
	}
	return strings.TrimSuffix(strings.Join(parts, "/"), ".git"), branch
}
