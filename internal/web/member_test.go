package web

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed/story"
)

// asDana and asEli are the query parameters that select each member's view.
const asDana, asEli = "source=register%3Aacme%2Fdana", "source=register%3Aacme%2Feli"

// linkTarget fetches a page, and returns the URL of its first link with the given text.
func (d dashboard) linkTarget(path, text string) string {
	d.t.Helper()
	page := d.request(http.MethodGet, "http://localhost"+path).Body.String()
	found := regexp.MustCompile(`<a [^>]*?href="([^"#]*)[^>]*>` + regexp.QuoteMeta(text) + `</a>`).FindStringSubmatch(page)
	if found == nil {
		d.t.Fatalf("%s has no link called %s", path, text)
	}
	return html.UnescapeString(found[1])
}

func TestAMembersPagesShowWhatConcernsIt(t *testing.T) {
	t.Parallel()
	withTeamDashboardOnEachStore(t, func(t *testing.T, d dashboard) {
		flag := regexp.MustCompile(`(^|\s)--[a-z]+`)
		d.crawl("/?"+asEli, func(path string) {
			d.expectPage(path, 200, "register:acme/eli at")
			if named := flag.FindString(markupPattern.ReplaceAllString(d.request(http.MethodGet, "http://localhost"+path).Body.String(), " ")); named != "" && path != "/worktrees?"+asEli && !strings.Contains(path, "only=") {
				t.Errorf("%s names the flag %s", path, named)
			}
		})
		d.expectPage("/?source=eli", 200, "Incidents 3", "kiln-3 is landing o/r#4 into a main that dana/kiln-2 has frozen", "No freeze of eli is open", "2 landing(s) or freeze(s) of other registers are open", "Lanes 1")
		d.expectPage("/objects/o%2Fr%232?"+asDana, 200, "HELD", "eli/kiln-1", "!FREE")
		d.expectPage("/repos/o/r?"+asEli, 200, "o/r frozen", "dana/kiln-2")
		d.expectPage("/repos/o/new?"+asEli, 200, "o/new frozen")
		d.expectPage("/lanes/kiln-1?"+asEli, 200, "dana/kiln-1 CLAIMED o/r#1 said at dana", "!No other lane")
		d.expectPage("/attention/collision?"+asEli, 200, "Collisions 1")
		d.expectPage("/timeline?"+asEli, 200, "the lines of eli alone", "said at eli", "!said at dana")
		d.expectPage("/timeline?lane=dana/kiln-1&"+asEli, 200, "said at dana", "!said at eli")
		d.expectPage("/lanes/kiln-2?"+asEli, 404, "No lane is called kiln-2")
		d.expectPage("/?source=register:no/such", 404, "holds no register:no/such")
	})
}

func TestAMemberSeesWhoBlocksWhomBeforeThereIsAnIncident(t *testing.T) {
	t.Parallel()
	d := teamDashboard(t, config.SQLite, `
		@dana -20m lead [HOLD] o/r main
		@dana -1h other OPENED o/r#1
		@dana -1h other OPENED o/s#1
		@eli -1h a OPENED o/r#2
		@eli -2m b [LANDING] PR #3 into o/s main`)
	const frozen, landing = "dana/lead has frozen o/r , which blocks a (PR #2)", "b is landing #3 in o/s , which blocks dana/other (PR #1)"
	d.expectPage("/?"+asEli, 200, "No incident concerns eli", "!All clear", frozen, landing, "!blocks dana/other (PR #1), a")
	d.expectPage("/lanes/a?"+asEli, 200, frozen, "!is landing #3")
	d.expectPage("/lanes/b?"+asEli, 200, landing, "!has frozen")
	d.expectPage("/lanes/lead?"+asDana, 200, "lead has frozen o/r , which blocks eli/a (PR #2) , other (PR #1)")
}

func TestSwitchingRegisterKeepsALaneTheSameOne(t *testing.T) {
	t.Parallel()
	d := teamDashboard(t, config.SQLite, clashingTeamStory+"\n@dana -9h kiln-9 CLAIMED o/t#1")
	story.Expect(t, `
		/lanes/eli%2Fkiln-1?`+asDana+`
		/lanes/kiln-1?`+asDana+`
		/lanes/dana%2Fkiln-2?`+asEli+`
		/timeline?lane=eli%2Fkiln-1&`+asDana+`
		/search?lane=dana%2Fkiln-1&q=said&source=all
		/line?file=lanes%2FLANES.md&in=register%3Aacme%2Feli&n=1&`+asDana, []string{
		d.linkTarget("/lanes/kiln-1?"+asEli, "dana"), d.linkTarget("/lanes/dana%2Fkiln-1?"+asEli, "dana"), d.linkTarget("/lanes/kiln-2", "eli"),
		d.linkTarget("/timeline?lane=kiln-1&"+asEli, "dana"), d.linkTarget("/search?q=said&lane=kiln-1&"+asDana, "All registers"),
		d.linkTarget("/line?file=lanes/LANES.md&n=1&"+asEli, "dana"),
	})
	for _, lanesPage := range []string{"/lanes/dana%2Fkiln-1", "/lanes/dana%2Fkiln-1?" + asEli, "/lanes/kiln-1?" + asDana} {
		d.expectPage(d.linkTarget(lanesPage, "every line that names it"), 200, "said at dana", "!said at eli")
	}
	id := regexp.MustCompile(`id="(stale-claim-\w+)"`).FindStringSubmatch(d.request(http.MethodGet, "http://localhost/").Body.String())[1]
	for _, view := range []string{"source=all", asDana, asEli} {
		d.expectPage("/incidents/"+id+"?"+view, 200, "o/t#1", "First checks that your toolkit writes to dana")
	}
}
