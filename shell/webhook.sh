#!/bin/sh
# Posts each change of the incidents to a chat's webhook, as {"text": …}. Its arguments are those of
# `lanes-index incidents`. It needs curl and jq. docs/webhook.md has the rest.

url_file=${LANES_WEBHOOK_FILE:-${XDG_CONFIG_HOME:-$HOME/.config}/openRepoTools/lanes-index.webhook}

say() { printf 'lanes-index-webhook: %s\n' "$*" >&2; }
refuse() { say "REFUSED: $*" && exit 2; }

# A team's links stay in its view, since one register's page lacks the other lanes that an incident blocks.
case " $* " in *" --source"[=\ ]"all "*) team=yes ;; *) team= ;; esac

# The URL goes from its file to curl through a pipe, and is never in a variable or an argument.
curl_config() {
	LC_ALL=C grep -av '^[^h]*#' "$url_file" | LC_ALL=C grep -aEo "https?://[^[:space:]\"'\\\\]+" | sed -n '1s/.*/url = "&"/p'
}

# shellcheck disable=SC2016 # these are jq's variables
wording='
# A code span keeps the register from being read as markup. The rest keeps it inside the span, and from mentioning anyone.
def text: "`" + (.[:500] | gsub("[\u0000-\u001f`]"; " ") | gsub("&"; "&amp;") | gsub("<"; "&lt;") | gsub(">"; "&gt;") | gsub("@"; "@\u200b")) + "`";
def link($path): if $dashboard == "" then empty else ($dashboard | rtrimstr("/")) + "/" + $path end;
def headline: "\(.level | ascii_upcase): \(.summary | text)";
def blocks: select(.blocks != []) | "Blocks \(.blocks[:10] | join(", ") | text)" + if .blocks_count > 10 then " and \(.blocks_count - 10) more" else "" end;
def page: "?source=\(if $team == "" then .source | @uri else "all" end)";
def change:
	if .change == "unknown" then "\(.source | text) cannot be read, so this channel may miss changes: \(.cause | text)"
	elif .change == "known" then "\(.source | text) can be read again."
	elif .change == "resolved" then .incident | "Resolved: \(.summary | text)", link(page)
	else (if .change == "changed" then "Changed, " else "" end) + (.incident | headline), (.incident | blocks, link(page + "#" + .id)) end;
def summary:
	"Following the lanes. Incidents known to be open: \(length).", (.[:3][].incident | headline),
	link(if length > 0 or $team != "" then .[0].incident | page else "" end);
'

# enqueue words the changes on standard input, each in a numbered file. It never waits for the webhook, so the follower never waits for it.
enqueue() {
	count=0
	add() {
		jq -c --arg dashboard "${LANES_DASHBOARD:-}" --arg team "$team" "$@" >"$queue/draft" || exit
		count=$((count + 1))
		mv "$queue/draft" "$queue/$count"
	}
	while IFS= read -r line; do
		case $line in
		'{"change":"open",'*) printf '%s\n' "$line" >>"$queue/open" ;;
		'following: '*) add -s "$wording"'{text: [summary] | join("\n")}' "$queue/open" </dev/null ;;
		'{'*) printf '%s\n' "$line" >"$queue/line" && add "$wording"'{text: [change] | join("\n")}' "$queue/line" </dev/null ;;
		'exit '*) printf '%s\n' "${line#exit }" >"$queue/exit" ;;
		*) printf '%s\n' "$line" >&2 ;;
		esac
	done
}

# pause can be cut short by a signal.
pause() {
	sleep "$1" &
	sleeper=$!
	wait "$sleeper"
	sleeper=
}

# post returns once the webhook has taken a file. curl's own messages could repeat the URL.
post() {
	delay=1
	while :; do
		: >"$queue/headers"
		status=$(curl_config | curl -q --config - --silent --globoff --max-time 20 --header 'Content-Type: application/json' \
			--data-binary "@$1" --output /dev/null --dump-header "$queue/headers" --write-out '%{http_code}' 2>/dev/null)
		failure=$?
		case $status in
		2??) return ;;
		000 | '') cause="cannot be reached (curl's exit code is $failure)" ;;
		408 | 429 | 5??) cause="answered $status" ;;
		*) cause="answered $status, so check the URL in $url_file" ;;
		esac
		asked=$(tr '[:upper:]' '[:lower:]' <"$queue/headers" | sed -n 's/^retry-after: *\([1-9][0-9]\{0,3\}\)[[:space:]]*$/\1/p' | tail -n 1)
		say "the webhook $cause; trying again in ${asked:-$delay} s"
		pause "${asked:-$delay}"
		delay=$((delay < 16 ? 2 * delay : 30))
	done
}

for program in lanes-index curl jq; do
	command -v "$program" >/dev/null || refuse "$program is not on PATH; install it"
done
case $url_file in *://*) refuse "LANES_WEBHOOK_FILE must name a file that has the URL, which is a secret, and not be the URL" ;; esac
case "$*" in *://*) refuse "the URL is a secret, and no argument; put it in $url_file" ;; esac
if [ ! -f "$url_file" ] || [ ! -r "$url_file" ]; then
	refuse "cannot read $url_file; put the webhook's URL there, with mode 600"
fi
case $(ls -lLd -- "$url_file") in
????------*) ;;
*) refuse "others can use $url_file; run: chmod 600 $url_file" ;;
esac
curl_config | grep -q . || refuse "$url_file has no URL; write one that starts with https://, as plain UTF-8 text"

queue=$(mktemp -d "${TMPDIR:-/tmp}/lanes-index-webhook.XXXXXX") || exit 1
: >"$queue/open"
reader=
sleeper=
# The follower ends once its reader has.
trap 'kill $reader $sleeper 2>/dev/null; rm -rf "$queue"' EXIT
trap 'exit 0' HUP INT TERM
{
	lanes-index incidents --follow --json "$@"
	echo "exit $?"
} 2>&1 </dev/null | enqueue &
reader=$!

next=1
while kill -0 "$reader" 2>/dev/null || [ -e "$queue/$next" ]; do
	if [ -e "$queue/$next" ]; then
		post "$queue/$next"
		rm "$queue/$next"
		next=$((next + 1))
	else
		pause 1
	fi
done
exit "$(cat "$queue/exit" 2>/dev/null || echo 1)"
