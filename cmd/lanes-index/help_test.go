package main

import (
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

func TestHelpStartsWithTheDailyCommandsAndTheirExamplesRun(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	groups := strings.Split(e.Expect(0, "", "--help").Stdout, "\n\n")
	commandsIn := func(title string) (names []string) {
		for _, group := range groups {
			for _, row := range regexp.MustCompile(`(?m)^  (\w+)  `).FindAllStringSubmatch(group, -1) {
				if strings.HasPrefix(group, title) {
					names = append(names, row[1])
				}
			}
		}
		return names
	}
	daily, all := commandsIn("Every day"), commandsIn("")
	expectEqual(t, "the first commands", []string{"incidents", "brief", "who", "show", "timeline", "serve"}, all[:len(daily)])
	expectEqual(t, "the last commands", commandsIn("For the toolkit"), all[len(all)-3:])

	inTheSample := strings.NewReplacer("kiln", "widget", "21", "3")
	for _, name := range daily {
		examples := regexp.MustCompile(`(?m)^ +lanes-index (.*)$`).FindAllStringSubmatch(e.Expect(0, "For example", name, "--help").Stdout, -1)
		expectEqual(t, "the examples of "+name, 2, len(examples))
		for _, example := range examples {
			args := strings.Fields(inTheSample.Replace(example[1]))
			if name == "serve" { // The server would never exit, so its flags are only parsed.
				args = append(args, "--help")
			}
			if r := e.Run(args...); r.Exit != 0 && !strings.Contains(r.Stderr, "no event matches") {
				t.Errorf("%s: %+v", example[1], r)
			}
		}
	}
}
