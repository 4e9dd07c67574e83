package web

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/lists"
	"lanes-index/internal/store"
)

// pageLifetime is how long a browser's copy of a page counts as current while the index does not change. Pages must
// expire, since time alone can turn a claim or a freeze into an incident.
const pageLifetime = time.Minute

// pageVersion returns a hash of everything that a page's content depends on, except the current time.
func (s *site) pageVersion(v *visit, f freshness) string {
	hash := sha256.New()
	// Encoding these values cannot fail, and neither can writing to a hash.
	_ = json.NewEncoder(hash).Encode(struct {
		Server              int64
		URL, Zone, Unfolded string
		Sources             []store.Provenance
		Freshness           freshness
		Syncs               []string
	}{
		s.started.UnixNano(), v.request.URL.Path + "?" + v.request.URL.Query().Encode(), v.zone.String(), v.request.Header.Get(unfoldedIncidentsHeader), v.snapshot.Sources, f,
		lists.Map(v.snapshot.Journal.Sources(), func(source string) string { return v.snapshot.Journal[source].LastSuccess }),
	})
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// newETag returns an ETag made of a page's version and the time at which the page was built. The tag is weak (W/),
// since the same version built later differs in texts such as "5m ago".
func newETag(version string) string { return fmt.Sprintf(`W/"%s-%d"`, version, time.Now().Unix()) }

// isETagCurrent reports whether a browser's ETag names this version of the page, and is younger than pageLifetime.
func isETagCurrent(tag, version string) bool {
	built, sameVersion := strings.CutPrefix(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`), version+"-")
	seconds, err := strconv.ParseInt(built, 10, 64)
	return sameVersion && err == nil && time.Since(time.Unix(seconds, 0)) < pageLifetime
}
