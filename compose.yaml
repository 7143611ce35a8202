# The service that docker/compose.yaml runs. It is here so that relative paths, and
# KERNELBOOK_WORK among them, start at the clone's root.
services:
  lab:
    build:
      context: .
      dockerfile: docker/Dockerfile
      args:
        UID: ${KERNELBOOK_UID:-1000}
        GID: ${KERNELBOOK_GID:-1000}
    init: true
    environment:
      JUPYTER_TOKEN: ${JUPYTER_TOKEN:-} # if it is empty, the token is random
    ports:
      - "127.0.0.1:8888:8888"
    volumes:
      - type: bind
        source: ${KERNELBOOK_WORK:-docker/work}
        target: /work
        bind:
          # Docker would make a missing folder as root, and JupyterLab could not write to it.
          create_host_path: false
