package rules

import (
	"cmp"
	"strings"

	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// LogStanding is what the state lines of a log, such as STARTED and PAUSED, say about its lane.
type LogStanding struct {
	Home string `json:"home,omitempty"`
	// Session is the session of the last PAUSED or RESUMED line that has a valid session id.
	Session     string `json:"session,omitempty"`
	Verb        string `json:"verb,omitempty"`
	UTC         string `json:"utc,omitempty"`
	Workstation string `json:"workstation,omitempty"`
	// File, Ordinal, Reason and ForcedBy describe the last state line, which is the line that set Verb.
	File     string `json:"-"`
	Ordinal  int64  `json:"ordinal,omitempty"`
	Reason   string `json:"reason,omitempty"`
	ForcedBy string `json:"forced_by,omitempty"`
}

// Add updates the standing with the log's next line. It parses only state lines, so it is cheap to run ahead of a
// LogDeriver, which needs the lane's home.
func (s *LogStanding) Add(line register.Line, lane string) {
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
	var forcing register.ForcedPause
	if event.Verb == register.Paused {
		forcing = register.ParseForcedPause(event.Payload)
	}
	clip := func(text string) string { return strings.Clone(quote.Clip(text, maxReasonLength)) }
	s.Ordinal, s.Reason, s.ForcedBy = line.Ordinal, clip(cmp.Or(forcing.Why, event.FreeText)), clip(forcing.By)
	if event.Verb == register.Started || event.Verb == register.Resumed {
		s.Home = cmp.Or(register.Home(event.Payload), s.Home)
	}
}

// MergeNextLog returns the lane's standing after a further log, given that log's path and its own standing.
func (s LogStanding) MergeNextLog(path string, next LogStanding) LogStanding {
	if next.Verb != "" {
		s.Verb, s.UTC, s.Workstation = next.Verb, next.UTC, next.Workstation
		s.File, s.Ordinal, s.Reason, s.ForcedBy = path, next.Ordinal, next.Reason, next.ForcedBy
	}
	s.Home, s.Session = cmp.Or(next.Home, s.Home), cmp.Or(next.Session, s.Session)
	return s
}

// maxReasonLength limits how much of a line's free text is copied into a row.
const maxReasonLength = 160

// StateNotKnown is the state of a lane about which neither a log nor its row says anything usable.
const StateNotKnown = "NO LOG"

// LaneState builds a lane's row of lane_states. It takes the lane's first row in the SQL table lanes, what the state
// lines of its logs say, and the FileProgress of each file that it wrote in. The argument row is nil if the lane has
// nothing but logs under old names.
func LaneState(names Names, lane string, row *record.Lane, standing LogStanding, files []FileProgress) record.LaneState {
	row = cmp.Or(row, &record.Lane{})
	workstation := cmp.Or(register.WorkstationIn(record.Value(row.Workstation)), standing.Workstation)
	word, stamp := register.StateWord(record.Value(row.StatePhrase))
	state := StateNotKnown
	if standing.Verb != "" {
		word, stamp, state = standing.Verb, standing.UTC, standing.Verb
	} else if word != "" {
		state = word + " (row)"
	}
	var lastUTC string
	for _, file := range files {
		lastUTC = laterStamp(lastUTC, file.LastUTC)
	}
	archived, nullIfEmpty := record.Value(row.Archived) != 0, record.NullIfEmpty
	var rowSession *string
	if hasIDs := record.Value(row.SessionIDs) != "[]"; hasIDs && !archived {
		rowSession = row.LastSession
	}
	var stateOrdinal *int64
	if standing.Verb != "" {
		stateOrdinal = &standing.Ordinal
	}
	return record.LaneState{
		StateFile: nullIfEmpty(standing.File), StateOrdinal: stateOrdinal, Reason: nullIfEmpty(standing.Reason), ForcedBy: nullIfEmpty(standing.ForcedBy),
		RowSession: rowSession, OwnSession: nullIfEmpty(lastSession(files)),
		RecordID: record.ID(lane), Lane: lane, State: state, StateUTC: nullIfEmpty(stamp), LastUTC: nullIfEmpty(lastUTC), LastEpoch: register.Epoch(lastUTC),
		Home: nullIfEmpty(names.Repos.Key(standing.Home)), HomeSpelling: nullIfEmpty(names.Repos.Resolve(standing.Home)), Workstation: nullIfEmpty(workstation),
		Closed: record.Flag(archived || word == register.Ended || word == register.Retired), Archived: record.Flag(archived),
	}
}

// lastSession returns the session of the file in which the lane wrote most recently. It considers only files whose
// session is a UUID, and returns the empty string if there are none.
func lastSession(files []FileProgress) string {
	var last FileProgress
	for _, file := range files {
		if register.IsUUID(file.Session) && (last.Session == "" || register.PadStamp(file.LastUTC) > register.PadStamp(last.LastUTC)) {
			last = file
		}
	}
	return last.Session
}
