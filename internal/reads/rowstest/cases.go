package rowstest

import (
	"strconv"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed/story"
)

func (s *suite) checkLines() {
	logs := []ident.Lane{s.lane("b"), s.lane("c")}
	resultOf(s.rows.LogLines(s.ctx, loader.LineFilter{Logs: []ident.Lane{s.lane("old")}})).expectRows(s, "LogLines", "Lane Verb", "old|CLAIMED old|RELEASED")
	resultOf(s.rows.LogLines(s.ctx, loader.LineFilter{Logs: logs, NarrativeOnly: true})).expectRows(s, "LogLines", "Lane Verb", "b|- b|NOTED c|NOTED c|RULED")
	resultOf(s.rows.LogLines(s.ctx, loader.LineFilter{Logs: logs, Since: "2026-10-05T08:09:00Z"})).expectRows(s, "LogLines", "Lane Verb", "b|- c|HANDOFF-REQUESTED c|NOTED")
	resultOf(s.rows.LogLines(s.ctx, loader.LineFilter{})).expectRows(s, "LogLines", "Lane", "")
	resultOf(s.rows.UnreadableLines(s.ctx)).expectRows(s, "UnreadableLines", "File Ordinal", "lanes/log/b.md|5")
	resultOf(s.rows.HandoffRequests(s.ctx)).expectRows(s, "HandoffRequests", "Lane UTC", "c|08:09")
	resultOf(s.rows.Problems(s.ctx)).expectRows(s, "Problems", "File Kind", "lanes/LANES.md|near-miss lanes/log/b.md|bad-object lanes/log/b.md|bad-object lanes/log/c.md|bad-stamp lanes/repos.tsv|bad-alias")
	resultOf(s.rows.RegisterProblems(s.ctx)).expectRows(s, "RegisterProblems", "Raw", "HOLD – lane d: o/t main")
	resultOf(s.rows.LostLines(s.ctx)).expectRows(s, "LostLines", "Lane Subject", "b|o/r#7 d|o/t main")
	resultOf(s.rows.Search(s.ctx, []string{"STRASSE"})).expectRows(s, "Search", "File Ordinal", "lanes/log/c.md|2")
	// For "flaky", SQL can only narrow the search to lines with an a and a y. The line with "alley" passes that test,
	// and must still not match.
	resultOf(s.rows.Search(s.ctx, []string{"flaky"})).expectRows(s, "Search", "File", "")
	resultOf(s.rows.Search(s.ctx, []string{"ended", "|"})).expectRows(s, "Search", "File", "lanes/archive/LANES-retired.md")
}

func (s *suite) checkLanes() {
	directories, err := s.rows.Directories(s.ctx)
	var names []string
	for _, r := range s.registers {
		names = append(names, directories.Of(r).All()...)
	}
	s.expectNames("Directories", "a b c d", resultOf(names, err))
	s.expectInOrder("Directories", "a", []string{directories.Present(s.registers[0], "OLD").Name})

	roster, err := s.rows.Roster(s.ctx)
	resultOf(roster.Lanes, err).expectRows(s, "Roster", "Lane RowFile", "a|lanes/LANES.md a|lanes/archive/LANES-retired.md b|lanes/LANES.md c|- d|- old|-")
	resultOf(roster.LaneAliases, err).expectRows(s, "Roster", "OldName NewName", "old|a")
	isLog := func(file record.SourceFile) bool { return record.Value(file.Kind) == record.LogFile }
	resultOf(lists.Where(roster.SourceFiles, isLog), err).expectRows(s, "Roster", "Lane", "a b c d old")

	s.expectInOrder("RowsOf", "LIVE ENDED", resultOf(s.rows.RowsOf(s.ctx, s.lane("a"))).fieldsInOrder(s, "RowsOf", "StatePhrase"))
	resultOf(s.rows.RowsOf(s.ctx, s.lane("b"))).expectRows(s, "RowsOf", "Lane", "b")
	resultOf(s.rows.LaneStates(s.ctx)).expectRows(s, "LaneStates", "Lane Home Closed", "a|o/s|0 b|o/r|0 c|-|0 d|-|1")
	resultOf(s.rows.EndedLanes(s.ctx)).expectRows(s, "EndedLanes", "Lane", "d")
	resultOf(s.rows.Sessions(s.ctx, "s")).expectRows(s, "Sessions", "Lane Session", "c|s2")
}

func (s *suite) checkHolds() {
	const fields = "Lane Object State"
	resultOf(s.rows.Held(s.ctx, nil)).expectRows(s, "Held", fields, "a|o/r#1|holding a|o/s#3|displaced b|short#01|holding b|short#2|holding c|o/s#3|holding d|o/t#4|holding")
	resultOf(s.rows.Held(s.ctx, ident.ChosenLanes{s.lane("a")})).expectRows(s, "Held", fields, "a|o/r#1|holding a|o/s#3|displaced b|short#01|holding c|o/s#3|holding")
	resultOf(s.rows.Held(s.ctx, ident.ChosenLanes{s.lane("b")})).expectRows(s, "Held", "Lane Object Unpursued", "a|o/r#1|true b|short#01|true b|short#2|false")
	resultOf(s.rows.Held(s.ctx, ident.ChosenLanes{s.lane("nobody")})).expectRows(s, "Held", fields, "")
	resultOf(s.rows.HeldAmong(s.ctx, []string{"o/r#2", "o/s#9"}, nil)).expectRows(s, "HeldAmong", fields, "b|short#2|holding")
	resultOf(s.rows.HeldAmong(s.ctx, []string{"o/t#4"}, []string{"o/r"})).expectRows(s, "HeldAmong", "Lane Object", "a|o/r#1 b|short#01 b|short#2 d|o/t#4")
	resultOf(s.rows.OnObject(s.ctx, "o/r#1")).expectRows(s, "OnObject", fields, "a|o/r#1|holding b|short#01|holding d|o/r#1|closed")
	resultOf(s.rows.OnObject(s.ctx, "")).expectRows(s, "OnObject", fields, "")
	heldObjects, err := s.rows.HeldIn(s.ctx, rules.AllTime, 2)
	s.expectNames("HeldIn", "o/r#1|2 o/s#3|2", resultOf(story.Table(heldObjects, "Key Lanes"), err))
	heldObjects, err = s.rows.HeldIn(s.ctx, rules.Window{Since: 1, Until: 2}, 1)
	s.expectNames("HeldIn", "", resultOf(story.Table(heldObjects, "Key Lanes"), err))
	resultOf(s.rows.Takeovers(s.ctx, []string{"o/t#4", "O/S#3"})).expectRows(s, "Takeovers", "Lane Object", "d|o/t#4")

	directories, _ := s.rows.Directories(s.ctx) // Directories is tested in checkLanes.
	for name, want := range map[string]string{"a": "o/r#1|o/r|0 o/s#3|o/s|0 o/s#9|o/s|1", "b": "o/r#1|o/r|0 o/r#2|o/r|0"} {
		laneRegister := s.lane(name).Register
		logs, _ := directories.Of(laneRegister).Find(name)
		resultOf(s.rows.SpansOf(s.ctx, laneRegister.Source, logs)).expectRows(s, "SpansOf", "ObjectKey Repo Closed", want)
	}
}

func (s *suite) checkLandings() {
	open, err := s.rows.OpenOnMains(s.ctx)
	resultOf(open.Landings, err).expectRows(s, "OpenOnMains", "Lane Repo PR State", "b|o/r|2|open c|o/s|6|open c|o/t|6|unpaired")
	resultOf(open.Freezes, err).expectRows(s, "OpenOnMains", "Lane Repo", "b|o/r")
	resultOf(open.QueuedFreezes, err).expectRows(s, "OpenOnMains", "Lane Repo", "d|o/r")

	landed, err := s.rows.Landed(s.ctx, rules.Window{Since: epochAt("09:02"), Until: epochAt("10:05")})
	resultOf(landed.Landings, err).expectRows(s, "Landed", "Lane Repo PR", "c|o/s|5")
	resultOf(landed.StrayLandings, err).expectRows(s, "Landed", "Lane Repo PR", "d|o/r|05")
	landed, err = s.rows.Landed(s.ctx, rules.Window{Since: epochAt("09:03"), Until: epochAt("12:00")})
	resultOf(landed.Landings, err).expectRows(s, "Landed", "PR", "")
	closed, err := s.rows.ClosedNumbered(s.ctx, []string{"2", "5"}, rules.Window{Since: epochAt("09:03"), Until: epochAt("12:00")})
	resultOf(closed.Landings, err).expectRows(s, "ClosedNumbered", "Repo PR State", "o/s|5|landed")
	resultOf(closed.StrayLandings, err).expectRows(s, "ClosedNumbered", "Repo PR", "o/r|05")
	closed, err = s.rows.ClosedNumbered(s.ctx, []string{"5", "6"}, rules.Window{Since: epochAt("09:02"), Until: epochAt("09:03")})
	resultOf(closed.Landings, err).expectRows(s, "ClosedNumbered", "PR", "")
	resultOf(closed.StrayLandings, err).expectRows(s, "ClosedNumbered", "Repo PR", "o/r|05 o/t|6")

	for want, window := range map[string]rules.Window{
		"a|o/s b|o/r": {Since: epochAt("09:03"), Until: epochAt("12:00")}, "b|o/r": {Since: epochAt("09:04"), Until: epochAt("12:00")}, "a|o/s": {Since: epochAt("01:00"), Until: epochAt("10:00")},
	} {
		resultOf(s.rows.Freezes(s.ctx, window, nil)).expectRows(s, "Freezes", "Lane Repo", want)
	}
	resultOf(s.rows.Freezes(s.ctx, rules.AllTime, []string{"o/r"})).expectRows(s, "Freezes", "Lane Repo", "b|o/r c|-")
	resultOf(s.rows.Breaches(s.ctx, epochAt("09:02"))).expectRows(s, "Breaches", "Lane Repo FrozenBy", "c|o/s|a d|o/r|b")
	resultOf(s.rows.Breaches(s.ctx, epochAt("09:03"))).expectRows(s, "Breaches", "Lane Repo FrozenBy", "d|o/r|b")
}

func (s *suite) checkEvents() {
	morning := rules.Window{Since: epochAt("08:00"), Until: epochAt("08:04")}
	// The line stamped 2026-10-41 has no valid date, so it takes the time of the line before it, 08:09.
	for want, filter := range map[string]loader.EventFilter{
		"08:00 08:01 08:02 08:03": {Window: morning},
		"08:02 08:03":             {Window: morning, Limit: 2},
		"08:09 2026-10-41T00:00Z": {Window: rules.Window{Since: epochAt("08:09"), Until: epochAt("08:10")}},
		"06:00 08:00":             {Window: rules.AllTime, Lanes: ident.ChosenLanes{s.lane("a")}, Verbs: []string{"CLAIMED", "NOTED"}},
		"08:01 08:02":             {Window: morning, Lanes: ident.ChosenLanes{s.lane("b")}},
		"10:01 10:02 10:03":       {Window: rules.AllTime, Repo: "o/r", Limit: 3},
		"08:00 08:01 08:06":       {Window: rules.AllTime, ObjectKey: "o/r#1"},
		"":                        {Window: rules.AllTime, ObjectKey: "o/r#1", Repo: "o/s"},
	} {
		s.expectInOrder("Events", want, resultOf(s.rows.Events(s.ctx, filter)).fieldsInOrder(s, "Events", "UTC"))
	}
	resultOf(s.rows.EventsOn(s.ctx, []string{"o/r#2"}, 0, nil)).expectRows(s, "EventsOn", "Object ObjectKey Repo", "o/r#2|o/r#2|o/r short#2|o/r#2|o/r")
	resultOf(s.rows.EventsOn(s.ctx, []string{"o/r#1", "o/s#3"}, epochAt("08:01"), []string{"CLAIMED", "TAKEOVER"})).expectRows(s, "EventsOn", "UTC", "08:01 08:04")
	resultOf(s.rows.EventsLinkingTo(s.ctx, []string{"o/r#1", "o/r#2"})).expectRows(s, "EventsLinkingTo", "Lane Verb", "b|OPENED c|RULED")
	resultOf(s.rows.EventsLinkingInto(s.ctx, "o/r")).expectRows(s, "EventsLinkingInto", "Lane Verb", "c|RULED")
	resultOf(s.rows.EventsLinkingInto(s.ctx, "o/s")).expectRows(s, "EventsLinkingInto", "Lane Verb", "b|OPENED")
	resultOf(s.rows.JoiningLinks(s.ctx, []string{"o/r#1", "o/r#2"})).expectRows(s, "JoiningLinks", "SubjectKey ObjectKey", "o/r#2|o/r#1 o/r#2|o/s#3")
	resultOf(s.rows.JoiningLinks(s.ctx, []string{"o/s#3"})).expectRows(s, "JoiningLinks", "SubjectKey ObjectKey", "o/r#2|o/s#3")
	resultOf(s.rows.OpeningLinks(s.ctx, []string{"o/r#2", "o/s#3"})).expectRows(s, "OpeningLinks", "Lane SubjectKey ObjectKey", "b|o/r#2|o/r#1 b|o/r#2|o/s#3")
	resultOf(s.rows.OpeningLinks(s.ctx, []string{"o/r#1"})).expectRows(s, "OpeningLinks", "Lane", "")
	resultOf(s.rows.Starts(s.ctx, []string{"o/r#1", "o/r#2"})).expectRows(s, "Starts", "Lane ObjectKey Verb", "a|o/r#1|CLAIMED b|o/r#1|CLAIMED b|o/r#2|OPENED")
	resultOf(s.rows.CountClaims(s.ctx, rules.Window{Since: epochAt("08:00"), Until: epochAt("08:05")})).expectRows(s, "CountClaims", "Lane Repo Verb Total", "a|o/r|CLAIMED|1 b|o/r|CLAIMED|1 c|o/s|TAKEOVER|1")
	resultOf(s.rows.Events(s.ctx, loader.EventFilter{Presumed: true, Window: rules.Window{Since: epochAt("10:04"), Until: epochAt("10:07")}})).expectRows(s, "Events", "Verb Repo Presumed", "QUEUED-HOLD|-|o/u")
	resultOf(s.rows.Events(s.ctx, loader.EventFilter{Presumed: true, Window: rules.Window{Since: epochAt("10:04"), Until: epochAt("10:06")}})).expectRows(s, "Events", "Verb", "")
	for repo, want := range map[string]string{"o/r": "true", "o/t": "true", "o/u": "false"} {
		has, err := s.rows.HasEventIn(s.ctx, repo)
		s.expectNames("HasEventIn", want, resultOf([]string{strconv.FormatBool(has)}, err))
	}
	s.expectNames("KnownRepos", "o/r o/s o/t", resultOf(s.rows.KnownRepos(s.ctx)))
	s.expectNames("KnownVerbs", "CLAIMED ENDED HANDOFF-REQUESTED HOLD HOLD RELEASED LANDED LANDING NOTED OPENED QUEUED-HOLD RELEASED RULED STARTED TAKEOVER", resultOf(s.rows.KnownVerbs(s.ctx)))
}
