# docker compose -f compose.yaml -f compose.gpu.yaml up -d --build
# The host needs NVIDIA's driver and container toolkit.
services:
  worker:
    build:
      args:
        DEVICE: cuda
    command: [worker, --gpus, all]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
