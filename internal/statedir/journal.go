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

// Entry records how the last attempts to sync one source went. It is kept in a file, because a store that cannot be
// reached could not record the failure.
type Entry struct {
	// Commit is the commit at which this workstation last indexed the register, and Checkout is the folder that it read
	// the commit from.
	Commit   string `json:"commit,omitempty"`
	Checkout string `json:"checkout,omitempty"`
	// Workstation is the name under which this machine last wrote the source.
	Workstation string `json:"workstation,omitempty"`
	// LastAttempt and LastSuccess are UTC stamps.
	LastAttempt string `json:"last_attempt"`
	LastSuccess string `json:"last_success,omitempty"`
	// Outcome describes the last successful sync. Warning says why that sync left the owners of some lanes unknown.
	Outcome string `json:"outcome,omitempty"`
	Warning string `json:"warning,omitempty"`
	// LastError is the error of the last attempt. The next successful sync clears it.
	LastError string `json:"last_error,omitempty"`
	// DivergedFrom is an indexed commit from which the register's branch was found to have diverged. The next
	// successful sync clears it.
	DivergedFrom string `json:"diverged_from,omitempty"`
	// AmongOthers means that the last successful sync found other registers in the store.
	AmongOthers bool     `json:"among_others,omitempty"`
	Running     *Attempt `json:"running,omitempty"`
}

// Attempt is a sync that has started and not yet ended. It is recorded before the work begins, because a process that
// is killed can record nothing.
type Attempt struct {
	PID     int    `json:"pid"`
	Started string `json:"started_utc"`
}

// Journal is the content of lanes-index.status.json. It maps the name of each source to how its last syncs went.
type Journal map[string]Entry

// Sources returns the sources that have an entry, sorted by name.
func (j Journal) Sources() []string { return slices.Sorted(maps.Keys(j)) }

func (d Dir) journalPath() string { return filepath.Join(string(d), "lanes-index.status.json") }

// alivePath returns the path of a second lock file, which the holder of the writer's lock keeps locked to show that it
// is alive. Probing the writer's lock instead could make a starting sync find it taken. A process id would not do
// either, since it may belong to a zombie or have been reused.
func (d Dir) alivePath() string { return filepath.Join(string(d), "lanes-index.alive") }

// Journal reads lanes-index.status.json, and creates nothing. It returns an empty journal if the file is missing,
// damaged or in another format. A sync attempt whose process has died is returned as a failure.
func (d Dir) Journal() Journal {
	alive := flock.New(d.alivePath(), flock.SetFlag(os.O_RDONLY))
	defer alive.Close()
	nobodyAlive, err := alive.TryRLock()
	nobodyAlive = nobodyAlive || err != nil // An error means that the file does not exist.

	var journal Journal
	text, _ := os.ReadFile(d.journalPath())
	if json.Unmarshal(text, &journal) != nil || journal == nil {
		return Journal{}
	}
	for source, entry := range journal {
		if entry.Running != nil && nobodyAlive {
			journal[source] = entry.asAbandoned()
		}
	}
	maps.DeleteFunc(journal, func(_ string, entry Entry) bool { return entry.LastAttempt == "" && entry.Running == nil })
	return journal
}

// asAbandoned returns the entry with its running attempt turned into a failure, for a process that has died.
func (e Entry) asAbandoned() Entry {
	e.LastAttempt = e.Running.Started
	e.LastError = fmt.Sprintf("the last attempt (pid %d) did not end: it was killed, or ran out of memory; run `lanes-index sync`", e.Running.PID)
	if e.LastSuccess != "" {
		e.Outcome = "before an attempt that did not end"
	}
	e.Running = nil
	return e
}

// Save writes the journal over lanes-index.status.json. The caller must hold the writer's lock.
func (d Dir) Save(journal Journal) error {
	text, err := json.MarshalIndent(journal, "", "  ")
	if err != nil {
		return err
	}
	return explainFolderError(replaceFile(d.journalPath(), append(text, '\n')))
}
