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
          - exp_labels: {source: "register:acme/wip", id: collision-1, kind: collision}
            exp_annotations:
              summary: "collision between kiln-1,kiln-2 in acme/kiln; `lanes-index incidents --index --source register:acme/wip --kind collision` has the remedy."
      - {eval_time: 15m, alertname: LanesCollide}
      - eval_time: 1m
        alertname: LanesLongFreeze
        exp_alerts:
          - exp_labels: {source: "register:acme/wip", id: long-freeze-1, kind: long-freeze}
            exp_annotations:
              summary: "acme/kiln has been frozen by kiln-2 for 5h 0m 0s; `lanes-index incidents --index --source register:acme/wip --kind long-freeze` has the remedy."
      - {eval_time: 29m, alertname: LanesNeedSomeone}
      - eval_time: 31m
        alertname: LanesNeedSomeone
        exp_alerts:
          - exp_labels: {source: "register:acme/wip", id: stale-claim-1, kind: stale-claim}
            exp_annotations:
              summary: "stale-claim of dock-1 in acme/dock; `lanes-index incidents --index --source register:acme/wip --kind stale-claim` has the remedy."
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
              summary: The dashboard cannot read the index; run `lanes-index status` on its host.
  - name: a collision is one alert while a lane joins it and scrapes fail
    interval: 1m
    input_series:
      - series: 'lanes_index_up'
        values: 1x19 stale _x8 1x20
      - series: 'lanes_index_incidents{source="all",kind="collision",level="act"}'
        values: 1x19 stale _x8 1x5 0x14
      - series: 'lanes_index_incident_age_seconds{source="all",id="collision-1",kind="collision",repo="acme/kiln",lanes="a/x,b/y"}'
        values: 60x9 stale
      - series: 'lanes_index_incident_age_seconds{source="all",id="collision-1",kind="collision",repo="acme/kiln",lanes="a/x,b/y,c/z"}'
        values: _x10 60x9 stale _x8 60x5 stale
    promql_expr_test:
      # It has fired in each of the minutes from 2 to 34, as one series.
      - expr: count_over_time(ALERTS{alertname="LanesCollide",alertstate="firing"}[1h])
        eval_time: 34m
        exp_samples:
          - {labels: '{alertname="LanesCollide",alertstate="firing",source="all",id="collision-1",kind="collision"}', value: 33}
    alert_rule_test:
      - eval_time: 27m
        alertname: LanesCollide
        exp_alerts:
          - exp_labels: {source: all, id: collision-1, kind: collision}
            exp_annotations:
              summary: "collision between a/x,b/y,c/z in acme/kiln; `lanes-index incidents --index --source all --kind collision` has the remedy."
      - {eval_time: 39m, alertname: LanesCollide}
  - name: a register that is left out has an alert and resolves nothing, and one that is forgotten does
    interval: 1m
    input_series:
      - series: 'lanes_index_up'
        values: 1x60
      - series: 'lanes_index_source_up{source="register:/srv/o''wip"}'
        values: 1x9 0x29 stale
      - series: 'lanes_index_incidents{source="register:/srv/o''wip",kind="lost-line",level="act"}'
        values: 1x9 stale
      - series: 'lanes_index_incident_age_seconds{source="register:/srv/o''wip",id="lost-line-1",kind="lost-line"}'
        values: 0x9 stale
      - series: 'lanes_index_incidents{source="register:b",kind="long-freeze",level="act"}'
        values: 1x19 0x40
      - series: 'lanes_index_incident_age_seconds{source="register:b",id="long-freeze-1",kind="long-freeze",lanes="x"}'
        values: 0x19 stale
    alert_rule_test:
      - eval_time: 16m
        alertname: LanesIndexSourceLeftOut
        exp_alerts:
          - exp_labels: {source: "register:/srv/o'wip"}
            exp_annotations:
              summary: "register:/srv/o'wip cannot answer, so what it holds is not known; the dashboard's /healthz says why."
      - eval_time: 38m
        alertname: LanesNeedSomeone
        exp_alerts:
          - exp_labels: {source: "register:/srv/o'wip", id: lost-line-1, kind: lost-line}
            exp_annotations:
              summary: lost-line; `lanes-index incidents --index --source 'register:/srv/o'"'"'wip' --kind lost-line` has the remedy.
      - {eval_time: 45m, alertname: LanesNeedSomeone}
      - eval_time: 19m
        alertname: LanesLongFreeze
        exp_alerts:
          - exp_labels: {source: "register:b", id: long-freeze-1, kind: long-freeze}
            exp_annotations:
              summary: "A repository has been frozen by x; `lanes-index incidents --index --source register:b --kind long-freeze` has the remedy."
      - {eval_time: 25m, alertname: LanesLongFreeze}
  - name: a store that fails resolves nothing
    interval: 1m
    input_series:
      - series: 'lanes_index_up'
        values: 1x4 0x30
      - series: 'lanes_index_incident_age_seconds{source="register:b",id="collision-1",kind="collision",repo="o/r",lanes="x,y"}'
        values: 0x4 stale
    alert_rule_test:
      - eval_time: 30m
        alertname: LanesCollide
        exp_alerts:
          - exp_labels: {source: "register:b", id: collision-1, kind: collision}
            exp_annotations:
              summary: "collision between x,y in o/r; `lanes-index incidents --index --source register:b --kind collision` has the remedy."

  - name: a register that is out of touch has an alert until it is reached again
    interval: 1m
    input_series:
      - series: 'lanes_index_source_out_of_touch{source="register:acme/wip"}'
        values: 0x2 1x5 0x5
    alert_rule_test:
      - {eval_time: 2m, alertname: LanesIndexOutOfTouch}
      - eval_time: 6m
        alertname: LanesIndexOutOfTouch
        exp_alerts:
          - exp_labels: {source: "register:acme/wip"}
            exp_annotations:
              summary: "The host cannot keep register:acme/wip level with its remote, so what it holds now is not known; /healthz says why."
      - {eval_time: 11m, alertname: LanesIndexOutOfTouch}
