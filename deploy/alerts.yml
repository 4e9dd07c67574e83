# Needs Prometheus 2.42 or later, for keep_firing_for.
groups:
  - name: lanes-index
    rules:
      - alert: LanesIndexDown
        expr: lanes_index_up == 0 or absent(lanes_index_up)
        for: 5m
        annotations:
          summary: The dashboard cannot read the index; run `lanes-index status` on its host.
      - alert: LanesIndexSourceLeftOut
        expr: lanes_index_source_up == 0
        for: 5m
        annotations:
          summary: "{{ $labels.source }} cannot answer, so what it holds is not known; the dashboard's /healthz says why."
      - alert: LanesIndexOutOfTouch
        expr: lanes_index_source_out_of_touch == 1
        for: 2m
        annotations:
          summary: "The host cannot keep {{ $labels.source }} level with its remote, so what it holds now is not known; /healthz says why."
      - alert: LanesIndexNotSyncing
        expr: lanes_index_last_sync_age_seconds{source=~"register:.*"} > 900 or lanes_index_lag_commits > 0
        for: 10m
        annotations:
          summary: "{{ $labels.source }} is not being kept current."

      # Each incident that is open, or was when its source could last be counted. A failed scrape,
      # a failed store and a register that is left out resolve nothing; a day without any scrape does.
      - record: lanes_index:open_incident_age_seconds
        expr: |
          lanes_index_incident_age_seconds
          or ignoring (lanes, repo) (
            lanes_index:open_incident_age_seconds
            unless on (source) lanes_index_incidents
            and on () (
              lanes_index_up == 0
              or lanes_index_source_up == 0
              or (max_over_time(lanes_index_up[1d]) unless lanes_index_up)
            )
          )

      # Lanes join and leave an incident, so they and its repository are in the text, and are no labels.
      - alert: LanesCollide
        expr: max without (lanes, repo) (lanes_index:open_incident_age_seconds{kind=~"collision|landing-in-freeze"})
        for: 2m
        keep_firing_for: 3m
        annotations: &incident
          summary: >-
            {{ with printf "lanes_index:open_incident_age_seconds{source=%q,id=%q}" $labels.source $labels.id | query }}
            {{- with first . }}
            {{- if eq $labels.kind "long-freeze" }}
            {{- or .Labels.repo "A repository" }} has been frozen by {{ .Labels.lanes }}{{ if .Value }} for {{ humanizeDuration .Value }}{{ end }}
            {{- else }}
            {{- $labels.kind }}
            {{- with .Labels.lanes }} {{ if match "," . }}between{{ else }}of{{ end }} {{ . }}{{ end }}
            {{- with .Labels.repo }} in {{ . }}{{ end }}
            {{- end }}
            {{- end }}
            {{- end }};
            `lanes-index incidents --index --source
            {{ if match "^[A-Za-z0-9_:/@.-]+$" $labels.source }}{{ $labels.source }}{{ else }}'{{ reReplaceAll "'" `'"'"'` $labels.source }}'{{ end }}
            --kind {{ $labels.kind }}` has the remedy.
      - alert: LanesLongFreeze
        expr: max without (lanes, repo) (lanes_index:open_incident_age_seconds{kind="long-freeze"})
        keep_firing_for: 3m
        annotations: *incident
      - alert: LanesNeedSomeone
        expr: max without (lanes, repo) (lanes_index:open_incident_age_seconds{kind!~"collision|landing-in-freeze|long-freeze"})
        for: 30m
        keep_firing_for: 3m
        annotations: *incident
      - alert: LanesManyIncidents
        expr: sum by (source) (lanes_index_incidents{level="act"}) > 50
        for: 10m
        keep_firing_for: 3m
        annotations:
          summary: "{{ $labels.source }} has {{ $value }} incidents to act on, and only the first 50 have alerts of their own."
