# From the clone's root:  docker compose -f docker/compose.yaml up --build
services:
  lab:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        UID: ${KERNELBOOK_UID:-1000}
        GID: ${KERNELBOOK_GID:-1000}
    init: true
    ports:
      - "127.0.0.1:8888:8888"
    volumes:
      - ${KERNELBOOK_WORK:-./work}:/work
