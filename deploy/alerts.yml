groups:
  - name: lanes-index
    rules:
      - alert: LanesIndexDown
        expr: lanes_index_up == 0 or absent(lanes_index_up)
        for: 5m
        annotations:
          summary: The dashboard cannot read the index; run `lanes-index status`.
      - alert: LanesIndexNotSyncing
        expr: lanes_index_last_sync_age_seconds{source=~"register:.*"} > 900 or lanes_index_lag_commits > 0
        for: 10m
        annotations:
          summary: "{{ $labels.source }} is not being kept current."
      - alert: LanesCollide
        expr: lanes_index_incident_age_seconds{kind=~"collision|landing-in-freeze"}
        for: 2m
        annotations:
          summary: "{{ $labels.kind }} between {{ $labels.lanes }} in {{ $labels.repo }}; `lanes-index incidents --kind {{ $labels.kind }}` has the remedy."
      - alert: LanesLongFreeze
        expr: lanes_index_incident_age_seconds{kind="long-freeze"}
        annotations:
          summary: "{{ $labels.repo }} has been frozen by {{ $labels.lanes }} for {{ $value | humanizeDuration }}; `lanes-index incidents --kind long-freeze` has the remedy."
      - alert: LanesNeedSomeone
        expr: lanes_index_incident_age_seconds{kind!~"collision|landing-in-freeze|long-freeze"}
        for: 30m
        annotations:
          summary: "{{ $labels.kind }} of {{ $labels.lanes }} in {{ $labels.repo }}; `lanes-index incidents --kind {{ $labels.kind }}` has the remedy."
      - alert: LanesManyIncidents
        expr: sum by (source) (lanes_index_incidents{level="act"}) > 50
        for: 10m
        annotations:
          summary: "{{ $labels.source }} has {{ $value }} incidents to act on, and only the first 50 have alerts of their own."
