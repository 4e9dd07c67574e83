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
        expr: lanes_index_attention{kind=~"collision|landing-in-freeze"} > 0
        for: 2m
        annotations:
          summary: "{{ $labels.source }} has a {{ $labels.kind }}; run `lanes-index attention`."
      - alert: LanesLongFreeze
        expr: lanes_index_oldest_freeze_age_seconds > 4 * 3600
        annotations:
          summary: "A repository of {{ $labels.source }} has been frozen for over four hours."
