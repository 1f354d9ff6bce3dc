version: 1
stages:
  - suite: tts
