version: 1
stages:
  - suite: gsm8k
