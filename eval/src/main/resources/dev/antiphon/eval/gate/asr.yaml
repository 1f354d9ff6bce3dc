version: 1
stages:
  - suite: asr
