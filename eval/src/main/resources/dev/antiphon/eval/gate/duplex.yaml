version: 1
stages:
  - suite: duplex
