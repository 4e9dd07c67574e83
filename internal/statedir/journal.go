package statedir

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// Entry is how the last attempts on one source went. An unreachable store could not hold it.
type Entry struct {
	// Commit is where this workstation last took a register, and Checkout where it read that.
	Commit      string `json:"commit,omitempty"`
	Checkout    string `json:"checkout,omitempty"`
	Workstation string `json:"workstation,omitempty"` // the name under which it wrote
	LastAttempt string `json:"last_attempt"`
	LastSuccess string `json:"last_success,omitempty"`
	Outcome     string `json:"outcome,omitempty"`    // of the last success
	Warning     string `json:"warning,omitempty"`    // of the last success
	LastError   string `json:"last_error,omitempty"` // cleared by a success
	// DivergedFrom is an indexed commit that the landed branch was found not to lead to. A success clears it.
	DivergedFrom string `json:"diverged_from,omitempty"`
	// AmongOthers means that the last success found other registers in the store.
	AmongOthers bool     `json:"among_others,omitempty"`
	Running     *Attempt `json:"running,omitempty"`
}

// Attempt is a sync that has started. It is noted first, since a process that is killed can note nothing.
type Attempt struct {
	PID     int    `json:"pid"`
	Started string `json:"started_utc"`
}

// Journal maps a source to its entry.
type Journal map[string]Entry

// Sources lists those that have an entry.
func (j Journal) Sources() []string { return slices.Sorted(maps.Keys(j)) }

func (d Dir) journalPath() string { return filepath.Join(string(d), "lanes-index.status.json") }

// alivePath is locked for as long as a holder of the writer's lock lives. Testing the
// writer's lock itself would turn a nudge away, and a process id may be a zombie's or reused.
func (d Dir) alivePath() string { return filepath.Join(string(d), "lanes-index.alive") }

// Journal reads the status file, and creates nothing. One that is missing, damaged or not ours is empty.
// An attempt whose process has gone is given as a failure.
func (d Dir) Journal() Journal {
	alive := flock.New(d.alivePath(), flock.SetFlag(os.O_RDONLY))
	defer alive.Close()
	nobodyAlive, err := alive.TryRLock()
	nobodyAlive = nobodyAlive || err != nil // there is no such file

	var journal Journal
	text, _ := os.ReadFile(d.journalPath())
	if json.Unmarshal(text, &journal) != nil || journal == nil {
		return Journal{}
	}
	for source, entry := range journal {
		if entry.Running != nil && nobodyAlive {
			journal[source] = entry.abandoned()
		}
	}
	maps.DeleteFunc(journal, func(_ string, entry Entry) bool { return entry.LastAttempt == "" && entry.Running == nil })
	return journal
}

func (e Entry) abandoned() Entry {
	e.LastAttempt = e.Running.Started
	e.LastError = fmt.Sprintf("the last attempt (pid %d) did not end: it was killed, or ran out of memory; run `lanes-index sync`", e.Running.PID)
	if e.LastSuccess != "" {
		e.Outcome = "before an attempt that did not end"
	}
	e.Running = nil
	return e
}

// Save replaces the status file. The caller holds the lock.
func (d Dir) Save(journal Journal) error {
	text, err := json.MarshalIndent(journal, "", "  ")
	if err != nil {
		return err
	}
	return unusable(replaceFile(d.journalPath(), append(text, '\n')))
}
