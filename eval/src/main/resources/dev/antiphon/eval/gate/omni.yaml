version: 1
stages:
  - {suite: mmmu, data: mmmu}
  - {suite: mmmu_talker, data: mmmu}
  - {suite: mmsu, data: mmsu}
  - {suite: mmsu_talker, data: mmsu}
  - {suite: videomme, data: videomme}
  - {suite: videomme_talker, data: videomme}
  - {suite: videoamme, data: videoamme}
  - {suite: videoamme_talker, data: videoamme}
  - {suite: tts, data: seed-tts/en/meta.lst}
