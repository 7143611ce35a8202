# From the clone's root:  docker compose -f docker/compose.yaml up --build
#
# Compose takes a relative path from the folder of the file that holds it, so the service is
# defined at the root. "include" with project_directory would not do: Compose 2.26 misreads it.
services:
  lab:
    extends:
      file: ../compose.yaml
      service: lab
