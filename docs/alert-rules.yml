# Example Prometheus rules. Tune the thresholds to your traffic.
groups:
  - name: onereply
    rules:
      - alert: OneReplyDown
        expr: up{job="onereply"} == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: The server or its database does not answer.}

      - alert: OneReplyMessagesWaiting
        expr: onereply_queue_oldest_seconds > 180
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Messages of {{ $labels.tenant }} get no turn. Is a worker running?"}

      # A counter's first value shows no increase, so the second half catches a series that is new.
      - alert: OneReplyBadFinishes
        expr: >
          increase(onereply_bad_finishes_total[10m]) > 0
          or (onereply_bad_finishes_total unless onereply_bad_finishes_total offset 10m)
        labels: {severity: warning}
        annotations: {summary: "Turns of {{ $labels.tenant }} end as {{ $labels.finish }}."}

      - alert: OneReplySlowTurns
        expr: >
          histogram_quantile(0.95,
          sum by (tenant, le) (rate(onereply_stage_seconds_bucket{stage="total"}[10m]))) > 8
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "One turn in twenty of {{ $labels.tenant }} takes over 8 s."}

      - alert: OneReplyManyHandoffs
        expr: >
          sum by (tenant) (increase(onereply_handoffs_total[1h]))
          / (sum by (tenant) (increase(onereply_turns_total{channel!="debug"}[1h])) > 20) > 0.2
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.tenant }} hands over a fifth of its turns to staff."}

      - alert: OneReplyManyGroundingBlocks
        expr: >
          sum by (tenant) (increase(onereply_grounding_blocks_total[1h]))
          / (sum by (tenant) (increase(onereply_turns_total{channel!="debug"}[1h])) > 20) > 0.1
        labels: {severity: warning}
        annotations: {summary: "The model of {{ $labels.tenant }} often states what no source holds."}

      - alert: OneReplySkillFailing
        expr: sum by (tenant, skill) (increase(onereply_skill_calls_total{status=~"failed|unknown"}[15m])) > 10
        labels: {severity: warning}
        annotations: {summary: "The skill {{ $labels.skill }} of {{ $labels.tenant }} keeps failing."}

      - alert: OneReplySpendingFast
        expr: sum by (tenant) (increase(onereply_cost_usd_total[1h])) > 5
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.tenant }} spent over $5 in an hour."}

      - alert: OneReplyUnpricedModel
        expr: increase(onereply_unpriced_calls_total[1h]) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.model }} has no price, so cost caps do not see it."}

      - alert: OneReplyAlertsNotDelivered
        expr: increase(onereply_alert_deliveries_total{outcome!="sent"}[30m]) > 0
        labels: {severity: warning}
        annotations: {summary: "Staff of {{ $labels.tenant }} miss alerts by {{ $labels.via }}."}
