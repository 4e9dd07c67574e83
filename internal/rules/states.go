package rules

import (
	"cmp"
	"strings"

	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Standing is what a log's state lines say of its lane.
type Standing struct {
	Home        string `json:"home,omitempty"`
	Session     string `json:"session,omitempty"` // of the last PAUSED or RESUMED line
	Verb        string `json:"verb,omitempty"`
	UTC         string `json:"utc,omitempty"`
	Workstation string `json:"workstation,omitempty"`
	// These four are of the line that gave the verb.
	File     string `json:"-"`
	Ordinal  int64  `json:"ordinal,omitempty"`
	Reason   string `json:"reason,omitempty"`
	ForcedBy string `json:"forced_by,omitempty"`
}

// Add takes the log's next line. It parses only the state lines, so it can run ahead of a LogDeriver, which needs the home.
func (s *Standing) Add(line register.Line, lane string) {
	verb, _, _ := strings.Cut(strings.TrimLeft(line.Clean(), " \t"), " ")
	if !register.IsStateVerb(strings.TrimRight(verb, "\t")) {
		return
	}
	event, _ := line.Parse(lane)
	if (event.Verb == register.Paused || event.Verb == register.Resumed) && register.IsUUID(event.Session) {
		s.Session = register.Fold(event.Session)
	}
	if !register.IsStateVerb(event.Verb) || register.IsFork(event.Payload) {
		return
	}
	s.Verb, s.UTC, s.Workstation = event.Verb, event.UTC, event.Workstation
	var forcing register.Forcing
	if event.Verb == register.Paused {
		forcing = register.ParseForcing(event.Payload)
	}
	clip := func(text string) string { return strings.Clone(quote.Clip(text, longestReason)) }
	s.Ordinal, s.Reason, s.ForcedBy = line.Ordinal, clip(cmp.Or(forcing.Why, event.FreeText)), clip(forcing.By)
	if event.Verb == register.Started || event.Verb == register.Resumed {
		s.Home = cmp.Or(register.Home(event.Payload), s.Home)
	}
}

// Then is the standing once a further log of the lane has been read.
func (s Standing) Then(path string, next Standing) Standing {
	if next.Verb != "" {
		s.Verb, s.UTC, s.Workstation = next.Verb, next.UTC, next.Workstation
		s.File, s.Ordinal, s.Reason, s.ForcedBy = path, next.Ordinal, next.Reason, next.ForcedBy
	}
	s.Home, s.Session = cmp.Or(next.Home, s.Home), cmp.Or(next.Session, s.Session)
	return s
}

// longestReason bounds the words that an answer repeats from a line.
const longestReason = 160

// NoLog is the state of a lane about which neither a log nor its row says anything usable.
const NoLog = "NO LOG"

// LaneState describes a lane from its first record in lanes, which is nil if it has only logs
// under old names, from its logs' standing, and from the progress of each file that it wrote in.
func LaneState(names Names, lane string, row *record.Lane, standing Standing, files []Progress) record.LaneState {
	row = cmp.Or(row, &record.Lane{})
	workstation := cmp.Or(register.WorkstationIn(record.Value(row.Workstation)), standing.Workstation)
	word, stamp := register.StateWord(record.Value(row.StatePhrase))
	state := NoLog
	if standing.Verb != "" {
		word, stamp, state = standing.Verb, standing.UTC, standing.Verb
	} else if word != "" {
		state = word + " (row)"
	}
	var last string
	for _, file := range files {
		last = later(last, file.LastUTC)
	}
	archived, null := record.Value(row.Archived) != 0, record.NullIfEmpty
	var rowSession *string
	if hasIDs := record.Value(row.SessionIDs) != "[]"; hasIDs && !archived {
		rowSession = row.LastSession
	}
	var stateOrdinal *int64
	if standing.Verb != "" {
		stateOrdinal = &standing.Ordinal
	}
	return record.LaneState{
		StateFile: null(standing.File), StateOrdinal: stateOrdinal, Reason: null(standing.Reason), ForcedBy: null(standing.ForcedBy),
		RowSession: rowSession, OwnSession: null(lastSession(files)),
		RecordID: record.ID(lane), Lane: lane, State: state, StateUTC: null(stamp), LastUTC: null(last), LastEpoch: register.Epoch(last),
		Home: null(names.Repos.Key(standing.Home)), HomeSpelling: null(names.Repos.Resolve(standing.Home)), Workstation: null(workstation),
		Closed: record.Flag(archived || word == register.Ended || word == register.Retired), Archived: record.Flag(archived),
	}
}

// lastSession is that of the file which the lane last wrote in, among those whose session is an id.
func lastSession(files []Progress) string {
	var last Progress
	for _, file := range files {
		if register.IsUUID(file.Session) && (last.Session == "" || register.PadStamp(file.LastUTC) > register.PadStamp(last.LastUTC)) {
			last = file
		}
	}
	return last.Session
}
