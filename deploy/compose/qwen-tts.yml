# Qwen3-TTS as the talker, on the GPU. It must follow gpu.yml.
#
#   docker compose -f docker-compose.yml -f deploy/compose/gpu.yml -f deploy/compose/qwen-tts.yml up --build --wait

x-model: &model
  ANTIPHON_TALKER_MODEL: ${ANTIPHON_TALKER_MODEL:-Qwen/Qwen3-TTS-12Hz-0.6B-CustomVoice}

services:
  pull:
    environment: *model
  codec2wav:
    environment: *model
  talker:
    environment:
      <<: *model
      ANTIPHON_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
