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

func (s *suite) lines() {
	logs := []ident.Lane{s.lane("b"), s.lane("c")}
	got(s.rows.LogLines(s.ctx, loader.LineFilter{Logs: []ident.Lane{s.lane("old")}})).are(s, "LogLines", "Lane Verb", "old|CLAIMED old|RELEASED")
	got(s.rows.LogLines(s.ctx, loader.LineFilter{Logs: logs, NarrativeOnly: true})).are(s, "LogLines", "Lane Verb", "b|- b|NOTED c|NOTED c|RULED")
	got(s.rows.LogLines(s.ctx, loader.LineFilter{Logs: logs, Since: "2026-10-05T08:09:00Z"})).are(s, "LogLines", "Lane Verb", "b|- c|HANDOFF-REQUESTED c|NOTED")
	got(s.rows.LogLines(s.ctx, loader.LineFilter{})).are(s, "LogLines", "Lane", "")
	got(s.rows.UnreadableLines(s.ctx)).are(s, "UnreadableLines", "File Ordinal", "lanes/log/b.md|5")
	got(s.rows.HandoffRequests(s.ctx)).are(s, "HandoffRequests", "Lane UTC", "c|08:09")
	got(s.rows.Problems(s.ctx)).are(s, "Problems", "File Kind", "lanes/LANES.md|near-miss lanes/log/b.md|bad-object lanes/log/b.md|bad-object lanes/log/c.md|bad-stamp lanes/repos.tsv|bad-alias")
	got(s.rows.RegisterProblems(s.ctx)).are(s, "RegisterProblems", "Raw", "HOLD – lane d: o/t main")
	got(s.rows.LostLines(s.ctx)).are(s, "LostLines", "Lane Subject", "b|o/r#7 d|o/t main")
	got(s.rows.Search(s.ctx, []string{"STRASSE"})).are(s, "Search", "File Ordinal", "lanes/log/c.md|2")
	// SQL can tell only that a line has an a and a y, which "alley" has.
	got(s.rows.Search(s.ctx, []string{"flaky"})).are(s, "Search", "File", "")
	got(s.rows.Search(s.ctx, []string{"ended", "|"})).are(s, "Search", "File", "lanes/archive/LANES-retired.md")
}

func (s *suite) lanes() {
	directories, err := s.rows.Directories(s.ctx)
	var names []string
	for _, r := range s.registers {
		names = append(names, directories.Of(r).All()...)
	}
	s.names("Directories", "a b c d", got(names, err))
	s.same("Directories", "a", []string{directories.Present(s.registers[0], "OLD").Name})

	roster, err := s.rows.Roster(s.ctx)
	got(roster.Lanes, err).are(s, "Roster", "Lane RowFile", "a|lanes/LANES.md a|lanes/archive/LANES-retired.md b|lanes/LANES.md c|- d|- old|-")
	got(roster.LaneAliases, err).are(s, "Roster", "OldName NewName", "old|a")
	isLog := func(file record.SourceFile) bool { return record.Value(file.Kind) == record.LogFile }
	got(lists.Where(roster.SourceFiles, isLog), err).are(s, "Roster", "Lane", "a b c d old")

	s.same("RowsOf", "LIVE ENDED", got(s.rows.RowsOf(s.ctx, s.lane("a"))).inOrder(s, "RowsOf", "StatePhrase"))
	got(s.rows.RowsOf(s.ctx, s.lane("b"))).are(s, "RowsOf", "Lane", "b")
	got(s.rows.LaneStates(s.ctx)).are(s, "LaneStates", "Lane Home Closed", "a|o/s|0 b|o/r|0 c|-|0 d|-|1")
	got(s.rows.EndedLanes(s.ctx)).are(s, "EndedLanes", "Lane", "d")
	got(s.rows.Sessions(s.ctx, "s")).are(s, "Sessions", "Lane Session", "c|s2")
}

func (s *suite) holds() {
	const fields = "Lane Object State"
	got(s.rows.Held(s.ctx, nil)).are(s, "Held", fields, "a|o/r#1|holding a|o/s#3|displaced b|short#01|holding b|short#2|holding c|o/s#3|holding d|o/t#4|holding")
	got(s.rows.Held(s.ctx, ident.Choice{s.lane("a")})).are(s, "Held", fields, "a|o/r#1|holding a|o/s#3|displaced b|short#01|holding c|o/s#3|holding")
	got(s.rows.Held(s.ctx, ident.Choice{s.lane("b")})).are(s, "Held", "Lane Object Unpursued", "a|o/r#1|true b|short#01|true b|short#2|false")
	got(s.rows.Held(s.ctx, ident.Choice{s.lane("nobody")})).are(s, "Held", fields, "")
	got(s.rows.HeldAmong(s.ctx, []string{"o/r#2", "o/s#9"}, nil)).are(s, "HeldAmong", fields, "b|short#2|holding")
	got(s.rows.HeldAmong(s.ctx, []string{"o/t#4"}, []string{"o/r"})).are(s, "HeldAmong", "Lane Object", "a|o/r#1 b|short#01 b|short#2 d|o/t#4")
	got(s.rows.OnObject(s.ctx, "o/r#1")).are(s, "OnObject", fields, "a|o/r#1|holding b|short#01|holding d|o/r#1|closed")
	got(s.rows.OnObject(s.ctx, "")).are(s, "OnObject", fields, "")
	shared, err := s.rows.HeldIn(s.ctx, rules.AllTime, 2)
	s.names("HeldIn", "o/r#1|2 o/s#3|2", got(story.Table(shared, "Key Lanes"), err))
	shared, err = s.rows.HeldIn(s.ctx, rules.Window{Since: 1, Until: 2}, 1)
	s.names("HeldIn", "", got(story.Table(shared, "Key Lanes"), err))
	got(s.rows.Takeovers(s.ctx, []string{"o/t#4", "O/S#3"})).are(s, "Takeovers", "Lane Object", "d|o/t#4")

	directories, _ := s.rows.Directories(s.ctx) // it has a case of its own
	for name, want := range map[string]string{"a": "o/r#1|o/r|0 o/s#3|o/s|0 o/s#9|o/s|1", "b": "o/r#1|o/r|0 o/r#2|o/r|0"} {
		own := s.lane(name).Register
		logs, _ := directories.Of(own).Find(name)
		got(s.rows.SpansOf(s.ctx, own.Source, logs)).are(s, "SpansOf", "ObjectKey Repo Closed", want)
	}
}

func (s *suite) landings() {
	open, err := s.rows.Unsettled(s.ctx)
	got(open.Landings, err).are(s, "Unsettled", "Lane Repo PR State", "b|o/r|2|open c|o/s|6|open c|o/t|6|unpaired")
	got(open.Freezes, err).are(s, "Unsettled", "Lane Repo", "b|o/r")
	got(open.QueuedFreezes, err).are(s, "Unsettled", "Lane Repo", "d|o/r")

	landed, err := s.rows.Landed(s.ctx, rules.Window{Since: at("09:02"), Until: at("10:05")})
	got(landed.Landings, err).are(s, "Landed", "Lane Repo PR", "c|o/s|5")
	got(landed.StrayLandings, err).are(s, "Landed", "Lane Repo PR", "d|o/r|05")
	landed, err = s.rows.Landed(s.ctx, rules.Window{Since: at("09:03"), Until: at("12:00")})
	got(landed.Landings, err).are(s, "Landed", "PR", "")
	closed, err := s.rows.ClosedNumbered(s.ctx, []string{"2", "5"}, rules.Window{Since: at("09:03"), Until: at("12:00")})
	got(closed.Landings, err).are(s, "ClosedNumbered", "Repo PR State", "o/s|5|landed")
	got(closed.StrayLandings, err).are(s, "ClosedNumbered", "Repo PR", "o/r|05")
	closed, err = s.rows.ClosedNumbered(s.ctx, []string{"5", "6"}, rules.Window{Since: at("09:02"), Until: at("09:03")})
	got(closed.Landings, err).are(s, "ClosedNumbered", "PR", "")
	got(closed.StrayLandings, err).are(s, "ClosedNumbered", "Repo PR", "o/r|05 o/t|6")

	for want, window := range map[string]rules.Window{
		"a|o/s b|o/r": {Since: at("09:03"), Until: at("12:00")}, "b|o/r": {Since: at("09:04"), Until: at("12:00")}, "a|o/s": {Since: at("01:00"), Until: at("10:00")},
	} {
		got(s.rows.Freezes(s.ctx, window, nil)).are(s, "Freezes", "Lane Repo", want)
	}
	got(s.rows.Freezes(s.ctx, rules.AllTime, []string{"o/r"})).are(s, "Freezes", "Lane Repo", "b|o/r c|-")
	got(s.rows.Breaches(s.ctx, at("09:02"))).are(s, "Breaches", "Lane Repo FrozenBy", "c|o/s|a d|o/r|b")
	got(s.rows.Breaches(s.ctx, at("09:03"))).are(s, "Breaches", "Lane Repo FrozenBy", "d|o/r|b")
}

func (s *suite) events() {
	morning := rules.Window{Since: at("08:00"), Until: at("08:04")}
	for want, filter := range map[string]loader.EventFilter{
		"08:00 08:01 08:02 08:03": {Window: morning},
		"08:02 08:03":             {Window: morning, Limit: 2},
		"08:09 2026-10-41T00:00Z": {Window: rules.Window{Since: at("08:09"), Until: at("08:10")}}, // the second has the time of the line before it
		"06:00 08:00":             {Window: rules.AllTime, Lanes: ident.Choice{s.lane("a")}, Verbs: []string{"CLAIMED", "NOTED"}},
		"08:01 08:02":             {Window: morning, Lanes: ident.Choice{s.lane("b")}},
		"10:01 10:02 10:03":       {Window: rules.AllTime, Repo: "o/r", Limit: 3},
		"08:00 08:01 08:06":       {Window: rules.AllTime, ObjectKey: "o/r#1"},
		"":                        {Window: rules.AllTime, ObjectKey: "o/r#1", Repo: "o/s"},
	} {
		s.same("Events", want, got(s.rows.Events(s.ctx, filter)).inOrder(s, "Events", "UTC"))
	}
	got(s.rows.EventsOn(s.ctx, []string{"o/r#2"}, 0, nil)).are(s, "EventsOn", "Object ObjectKey Repo", "o/r#2|o/r#2|o/r short#2|o/r#2|o/r")
	got(s.rows.EventsOn(s.ctx, []string{"o/r#1", "o/s#3"}, at("08:01"), []string{"CLAIMED", "TAKEOVER"})).are(s, "EventsOn", "UTC", "08:01 08:04")
	got(s.rows.EventsLinkingTo(s.ctx, []string{"o/r#1", "o/r#2"})).are(s, "EventsLinkingTo", "Lane Verb", "b|OPENED c|RULED")
	got(s.rows.EventsLinkingInto(s.ctx, "o/r")).are(s, "EventsLinkingInto", "Lane Verb", "c|RULED")
	got(s.rows.EventsLinkingInto(s.ctx, "o/s")).are(s, "EventsLinkingInto", "Lane Verb", "b|OPENED")
	got(s.rows.JoiningLinks(s.ctx, []string{"o/r#1", "o/r#2"})).are(s, "JoiningLinks", "SubjectKey ObjectKey", "o/r#2|o/r#1 o/r#2|o/s#3")
	got(s.rows.JoiningLinks(s.ctx, []string{"o/s#3"})).are(s, "JoiningLinks", "SubjectKey ObjectKey", "o/r#2|o/s#3")
	got(s.rows.OpeningLinks(s.ctx, []string{"o/r#2", "o/s#3"})).are(s, "OpeningLinks", "Lane SubjectKey ObjectKey", "b|o/r#2|o/r#1 b|o/r#2|o/s#3")
	got(s.rows.OpeningLinks(s.ctx, []string{"o/r#1"})).are(s, "OpeningLinks", "Lane", "")
	got(s.rows.Starts(s.ctx, []string{"o/r#1", "o/r#2"})).are(s, "Starts", "Lane ObjectKey Verb", "a|o/r#1|CLAIMED b|o/r#1|CLAIMED b|o/r#2|OPENED")
	got(s.rows.CountClaims(s.ctx, rules.Window{Since: at("08:00"), Until: at("08:05")})).are(s, "CountClaims", "Lane Repo Verb Total", "a|o/r|CLAIMED|1 b|o/r|CLAIMED|1 c|o/s|TAKEOVER|1")
	got(s.rows.Events(s.ctx, loader.EventFilter{Presumed: true, Window: rules.Window{Since: at("10:04"), Until: at("10:07")}})).are(s, "Events", "Verb Repo Presumed", "QUEUED-HOLD|-|o/u")
	got(s.rows.Events(s.ctx, loader.EventFilter{Presumed: true, Window: rules.Window{Since: at("10:04"), Until: at("10:06")}})).are(s, "Events", "Verb", "")
	for repo, want := range map[string]string{"o/r": "true", "o/t": "true", "o/u": "false"} {
		has, err := s.rows.HasEventIn(s.ctx, repo)
		s.names("HasEventIn", want, got([]string{strconv.FormatBool(has)}, err))
	}
	s.names("KnownRepos", "o/r o/s o/t", got(s.rows.KnownRepos(s.ctx)))
	s.names("KnownVerbs", "CLAIMED ENDED HANDOFF-REQUESTED HOLD HOLD RELEASED LANDED LANDING NOTED OPENED QUEUED-HOLD RELEASED RULED STARTED TAKEOVER", got(s.rows.KnownVerbs(s.ctx)))
}
