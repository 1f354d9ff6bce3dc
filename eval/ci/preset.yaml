# The project's own gate, which the tests run. Machines differ, so it gates no time.
version: 1
any_hardware: true
stages:
  - suite: tts
    data: sentences.txt
    concurrency: 3
    metrics: [wer, tail_cuts, added_speech]
