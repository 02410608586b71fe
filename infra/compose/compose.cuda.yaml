# Gives the bulk worker a GPU: docker compose -f compose.yaml -f compose.cuda.yaml up
services:
  bulk:
    image: video-annotator:0.1.0-cuda
    build: { context: ../.., dockerfile: infra/Dockerfile, args: { TORCH_BACKEND: cu130 } }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
