# Each alert is silent after half an hour of health, and fires after half an hour of its fault.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'antiphon_turns_active{service="gateway"}', values: 0x30 0x39}
      - {series: 'antiphon_calls_active{service="thinker"}', values: 0x30 0x39}
      - {series: 'antiphon_calls_active{service="codec2wav"}', values: 0x30 0x39}
      - {series: 'antiphon_calls_active{service="asr-scorer"}', values: 0x30 0x39}
      - {series: 'antiphon_calls_active{service="talker"}', values: 0x30 stale}
    alert_rule_test:
      - {alertname: AntiphonServiceAbsent, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonServiceAbsent
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical, service: talker}
            exp_annotations: {summary: "No talker is running"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_kafka_ready{service="talker",instance="a"}', values: 1x30 0x39}
      - {series: 'antiphon_kafka_ready{service="talker",instance="b"}', values: 1x30 1x39}
    alert_rule_test:
      - {alertname: AntiphonKafkaUnreachable, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonKafkaUnreachable
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical, service: talker}
            exp_annotations: {summary: "A talker cannot use Kafka"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_turns_total{ending="completed"}', values: 0+100x30 3100+100x39}
      - {series: 'antiphon_turns_total{ending="refused"}', values: 0+50x30 1500+0x39}
      - {series: 'antiphon_turns_total{ending="failed"}', values: 0+1x30 35+5x39}
    alert_rule_test:
      - {alertname: AntiphonTurnsFailing, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonTurnsFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Over 2% of turns fail"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_turns_total', values: 0+100x30 3100+100x39}
      - {series: 'antiphon_turn_errors_total{reason="rejected"}', values: 0+50x30 1500+0x39}
      - {series: 'antiphon_turn_errors_total{reason="at_capacity"}', values: 0+2x30 70+10x39}
    alert_rule_test:
      - {alertname: AntiphonAtCapacity, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonAtCapacity
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Over 5% of turns are refused for lack of room"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_failovers_total{stage="talker"}', values: 0x22 8x7 9+1x39}
    alert_rule_test:
      - {alertname: AntiphonReplicasBeingLost, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonReplicasBeingLost
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, stage: talker}
            exp_annotations: {summary: "Turns keep losing their talker"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_speech_end_to_first_audio_seconds_bucket{le="1.6"}', values: 0+98x30 3020+80x39}
      - {series: 'antiphon_speech_end_to_first_audio_seconds_bucket{le="3.2"}', values: 0+100x30 3100+100x39}
      - {series: 'antiphon_speech_end_to_first_audio_seconds_bucket{le="+Inf"}', values: 0+100x30 3100+100x39}
    alert_rule_test:
      - {alertname: AntiphonSlowReplies, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonSlowReplies
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Over 5% of live replies begin more than 1.6 s after the user's speech"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_underrun_seconds_bucket{le="0.4"}', values: 0+98x30 3020+80x39}
      - {series: 'antiphon_underrun_seconds_bucket{le="0.6"}', values: 0+100x30 3100+100x39}
      - {series: 'antiphon_underrun_seconds_bucket{le="+Inf"}', values: 0+100x30 3100+100x39}
    alert_rule_test:
      - {alertname: AntiphonSpeechRunsDry, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonSpeechRunsDry
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Over 5% of spoken turns fall 400 ms behind their playback"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_handoff_delay_seconds_bucket{le="0.2"}', values: 0+98x30 3020+80x39}
      - {series: 'antiphon_handoff_delay_seconds_bucket{le="0.3"}', values: 0+100x30 3100+100x39}
      - {series: 'antiphon_handoff_delay_seconds_bucket{le="+Inf"}', values: 0+100x30 3100+100x39}
    alert_rule_test:
      - {alertname: AntiphonSlowHandoff, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonSlowHandoff
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Text takes over 200 ms to cross Kafka"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_stage_kv_pages{service="thinker"}', values: 100x30 100x39}
      - {series: 'antiphon_stage_kv_pages_used{service="thinker"}', values: 80x30 95x39}
    alert_rule_test:
      - {alertname: AntiphonKvCacheFull, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonKvCacheFull
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, service: thinker}
            exp_annotations: {summary: "Requests hold over 90% of a thinker's KV cache"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_score_lag_records{instance="a"}', values: 20x30 60x39}
      - {series: 'antiphon_score_lag_records{instance="b"}', values: 20x30 60x39}
    alert_rule_test:
      - {alertname: AntiphonScoringBehind, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonScoringBehind
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Over 100 records of spoken turns wait for a score"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_score_reference_words_total{unit="word"}', values: 0+10x30 400+100x39}
      - {series: 'antiphon_score_edits_total{unit="word"}', values: 0+5x30 170+20x39}
    alert_rule_test:
      - {alertname: AntiphonSpeechMisheard, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonSpeechMisheard
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The WER of the server's own speech is over 15%"}

  - interval: 1m
    input_series:
      - {series: 'process_files_max_files{service="gateway"}', values: 1000x30 1000x39}
      - {series: 'process_files_open_files{service="gateway"}', values: 700x30 900x39}
    alert_rule_test:
      - {alertname: AntiphonFewFilesLeft, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonFewFilesLeft
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, service: gateway}
            exp_annotations: {summary: "A gateway has used over 80% of its open files"}

  - interval: 1m
    input_series:
      - {series: 'antiphon_replica_breaker{state="closed",stage="talker",replica="10.0.0.7:50051"}', values: 1x28 0x41}
    alert_rule_test:
      - {alertname: AntiphonBreakerOpen, eval_time: 30m, exp_alerts: []}
      - alertname: AntiphonBreakerOpen
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, stage: talker, replica: "10.0.0.7:50051"}
            exp_annotations: {summary: "The talker at 10.0.0.7:50051 keeps failing"}
