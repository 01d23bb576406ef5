# Example Prometheus rules for `unwedge run`. With the Prometheus operator, this
# file is the spec of a PrometheusRule. max() takes the leader among replicas.
# Have the metrics scraped first (the chart's serviceMonitor.enabled), or UnwedgeBlind fires.
# They count only the rules that have a repair, so no diagnosis raises an alert.
groups:
  - name: unwedge
    rules:
      - alert: UnwedgeObjectsStuck
        expr: max by (rule) (unwedge_findings{confidence="confirmed"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} objects are stuck by {{ $labels.rule }}, and are not being repaired"
          description: "`unwedge fix --rules {{ $labels.rule }}` shows the plan, or why there is none."
      - alert: UnwedgeObjectsSuspected
        expr: max by (rule) (unwedge_findings{confidence="suspected"}) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "{{ $value }} objects may be stuck by {{ $labels.rule }}"
          description: "`unwedge scan --rules {{ $labels.rule }}` says what to check."
      - alert: UnwedgeBreakerOpen
        expr: max by (rule) (unwedge_breaker_open) > 0
        labels: {severity: warning}
        annotations:
          summary: "A {{ $labels.rule }} repair keeps being needed, so unwedge has stopped making it"
          description: A person is needed. The controller's log names the object.
      - alert: UnwedgeRepairsFailing
        expr: sum by (rule) (increase(unwedge_repairs_total{outcome=~"failed|unverified"}[30m])) > 2
        labels: {severity: warning}
        annotations:
          summary: "Repairs of {{ $labels.rule }} fail, or do not clear the state"
          description: The controller's log has each error.
      - alert: UnwedgeBlind
        expr: time() - max(unwedge_last_complete_scan_timestamp_seconds) > 900 or absent(unwedge_last_complete_scan_timestamp_seconds)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: unwedge is down, or cannot read everything that it needs
          description: Until it can, the other alerts' silence means nothing.
