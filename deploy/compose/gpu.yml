# The thinker, codec2wav and the recogniser on one NVIDIA GPU. It needs NVIDIA's Container Toolkit, and a driver for
# CUDA 13. The talker is Piper, on the CPU, unless qwen-tts.yml follows this file.
#
#   docker compose -f docker-compose.yml -f deploy/compose/gpu.yml up --build --wait

x-gpu: &gpu
  image: antiphon:gpu
  environment:
    ANTIPHON_DEVICE: cuda
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  pull:
    image: antiphon:gpu
    build: {target: gpu}
  gateway:
    image: antiphon:gpu
  thinker:
    <<: *gpu
    environment:
      ANTIPHON_DEVICE: cuda
      # Unset, its share of the GPU would depend on which stages had started before it.
      ANTIPHON_THINKER_MEMORY: ${ANTIPHON_THINKER_MEMORY:-3GB}
  # On a GPU a stage stops measuring how many listeners its cores can serve, and Piper needs that.
  talker:
    image: antiphon:gpu
    environment:
      ANTIPHON_DEVICE: cpu
  codec2wav: *gpu
  asr-scorer: *gpu
