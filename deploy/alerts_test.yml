# Run with: promtool test rules deploy/alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: each incident has an alert that names it
    interval: 1m
    input_series:
      - series: 'lanes_index_up'
        values: 1x40
      - series: 'lanes_index_incident_age_seconds{source="register:acme/wip",id="collision-1",kind="collision",repo="acme/kiln",lanes="kiln-1,kiln-2"}'
        values: 0+60x10 stale
      - series: 'lanes_index_incident_age_seconds{source="register:acme/wip",id="long-freeze-1",kind="long-freeze",repo="acme/kiln",lanes="kiln-2"}'
        values: 18000x40
      - series: 'lanes_index_incident_age_seconds{source="register:acme/wip",id="stale-claim-1",kind="stale-claim",repo="acme/dock",lanes="dock-1"}'
        values: 0x40
      - series: 'lanes_index_incidents{source="register:acme/wip",kind="leftover",level="tidy"}'
        values: 90x40
    alert_rule_test:
      - {eval_time: 1m, alertname: LanesCollide}
      - eval_time: 5m
        alertname: LanesCollide
        exp_alerts:
          - exp_labels: {source: "register:acme/wip", id: collision-1, kind: collision, repo: acme/kiln, lanes: "kiln-1,kiln-2"}
            exp_annotations:
              summary: "collision between kiln-1,kiln-2 in acme/kiln; `lanes-index incidents --kind collision` has the remedy."
      - {eval_time: 15m, alertname: LanesCollide}
      - eval_time: 1m
        alertname: LanesLongFreeze
        exp_alerts:
          - exp_labels: {source: "register:acme/wip", id: long-freeze-1, kind: long-freeze, repo: acme/kiln, lanes: kiln-2}
            exp_annotations:
              summary: "acme/kiln has been frozen by kiln-2 for 5h 0m 0s; `lanes-index incidents --kind long-freeze` has the remedy."
      - {eval_time: 29m, alertname: LanesNeedSomeone}
      - eval_time: 31m
        alertname: LanesNeedSomeone
        exp_alerts:
          - exp_labels: {source: "register:acme/wip", id: stale-claim-1, kind: stale-claim, repo: acme/dock, lanes: dock-1}
            exp_annotations:
              summary: "stale-claim of dock-1 in acme/dock; `lanes-index incidents --kind stale-claim` has the remedy."
      - {eval_time: 31m, alertname: LanesManyIncidents}
      - {eval_time: 31m, alertname: LanesIndexDown}
  - name: a crowd is counted, and a silent dashboard is down
    interval: 1m
    input_series:
      - series: 'lanes_index_incidents{source="register:acme/wip",kind="stale-claim",level="act"}'
        values: 51x20
    alert_rule_test:
      - eval_time: 11m
        alertname: LanesManyIncidents
        exp_alerts:
          - exp_labels: {source: "register:acme/wip"}
            exp_annotations:
              summary: "register:acme/wip has 51 incidents to act on, and only the first 50 have alerts of their own."
      - eval_time: 6m
        alertname: LanesIndexDown
        exp_alerts:
          - exp_annotations:
              summary: The dashboard cannot read the index; run `lanes-index status`.
