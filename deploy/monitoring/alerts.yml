# docs/monitoring.md says what to do about each. `promtool test rules alerts.test.yml` checks them.
groups:
  - name: antiphon
    rules:
      # A replica that has stopped leaves DNS, and with it the targets, so its series are absent rather than down.
      - alert: AntiphonServiceAbsent
        expr: >-
          absent(antiphon_turns_active{service="gateway"})
          or absent(antiphon_calls_active{service="thinker"})
          or absent(antiphon_calls_active{service="talker"})
          or absent(antiphon_calls_active{service="codec2wav"})
          or absent(antiphon_calls_active{service="asr-scorer"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No {{ $labels.service }} is running"}

      - alert: AntiphonKafkaUnreachable
        expr: min by (service) (antiphon_kafka_ready) == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "A {{ $labels.service }} cannot use Kafka"}

      - alert: AntiphonTurnsFailing
        expr: sum(rate(antiphon_turns_total{ending="failed"}[5m])) / sum(rate(antiphon_turns_total[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Over 2% of turns fail"}

      - alert: AntiphonAtCapacity
        expr: >-
          sum(rate(antiphon_turn_errors_total{reason="at_capacity"}[5m])) / sum(rate(antiphon_turns_total[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of turns are refused for lack of room"}

      - alert: AntiphonBreakerOpen
        expr: min by (stage, replica) (antiphon_replica_breaker{state="closed"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.stage }} at {{ $labels.replica }} keeps failing"}

      - alert: AntiphonReplicasBeingLost
        expr: sum by (stage) (rate(antiphon_failovers_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Turns keep losing their {{ $labels.stage }}"}

      - alert: AntiphonSlowReplies
        expr: >-
          histogram_quantile(0.95, sum by (le) (rate(antiphon_speech_end_to_first_audio_seconds_bucket[5m]))) > 1.6
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of live replies begin more than 1.6 s after the user's speech"}

      - alert: AntiphonSpeechRunsDry
        expr: histogram_quantile(0.95, sum by (le) (rate(antiphon_underrun_seconds_bucket[5m]))) > 0.4
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of spoken turns fall 400 ms behind their playback"}

      - alert: AntiphonSlowHandoff
        expr: histogram_quantile(0.95, sum by (le) (rate(antiphon_handoff_delay_seconds_bucket[5m]))) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Text takes over 200 ms to cross Kafka"}

      - alert: AntiphonKvCacheFull
        expr: max by (service) (antiphon_stage_kv_pages_used / antiphon_stage_kv_pages) > 0.9
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Requests hold over 90% of a {{ $labels.service }}'s KV cache"}

      - alert: AntiphonScoringBehind
        expr: sum(antiphon_score_lag_records) > 100
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 100 records of spoken turns wait for a score"}

      # A few short turns say little, so it needs 500 words.
      - alert: AntiphonSpeechMisheard
        expr: >-
          sum(increase(antiphon_score_edits_total{unit="word"}[30m]))
          / (sum(increase(antiphon_score_reference_words_total{unit="word"}[30m])) > 500) > 0.15
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The WER of the server's own speech is over 15%"}

      - alert: AntiphonFewFilesLeft
        expr: max by (service) (process_files_open_files{service=~"gateway|thinker|talker|codec2wav|asr-scorer"} / process_files_max_files) > 0.8
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A {{ $labels.service }} has used over 80% of its open files"}
