# The four stages on one NVIDIA GPU. It needs NVIDIA's Container Toolkit, and a driver for CUDA 13.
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
  talker: *gpu
  codec2wav: *gpu
  asr-scorer: *gpu
