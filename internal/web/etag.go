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

// pageLife is how long a page stays current while nothing is written. The clock alone makes a claim stale, or a freeze long.
const pageLife = time.Minute

// versionOf hashes all that a page follows from, but for the clock.
func (s *site) versionOf(v *visit, f freshness) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(struct { // neither a hash nor these values can fail
		Server              int64
		URL, Zone, Unfolded string
		Sources             []store.Provenance
		Freshness           freshness
		Syncs               []string
	}{
		s.started.UnixNano(), v.request.URL.Path + "?" + v.request.URL.Query().Encode(), v.zone.String(), v.request.Header.Get(unfoldedHeader), v.snapshot.Sources, f,
		lists.Map(v.snapshot.Journal.Sources(), func(source string) string { return v.snapshot.Journal[source].LastSuccess }),
	})
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// entityTag also says when the page was built. It is weak, since ages differ between two builds of one version.
func entityTag(version string) string { return fmt.Sprintf(`W/"%s-%d"`, version, time.Now().Unix()) }

func isCurrent(tag, version string) bool {
	built, sameVersion := strings.CutPrefix(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`), version+"-")
	seconds, err := strconv.ParseInt(built, 10, 64)
	return sameVersion && err == nil && time.Since(time.Unix(seconds, 0)) < pageLife
}
