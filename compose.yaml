# `docker compose up`, then open the link that it prints. See book/src/manual/docker.md.
name: corelab
services:
  lab:
    image: corelab:${CORELAB_TARGET:-learner}
    pull_policy: never
    build:
      context: .
      dockerfile: docker/Dockerfile
      target: ${CORELAB_TARGET:-learner}
      args: [BASE_IMAGE, GEM5_IMAGE]
    # Only until the entry point has given the user `learner` your ids.
    user: root
    init: true
    security_opt: [no-new-privileges:true]
    hostname: corelab
    environment:
      CORELAB_OWN_CODE: "yes"
      CORELAB_PORT: ${CORELAB_PORT:-8400}
      CORELAB_NOTEBOOK_PORT: ${CORELAB_NOTEBOOK_PORT:-8401}
    ports:
      - 127.0.0.1:${CORELAB_PORT:-8400}:${CORELAB_PORT:-8400}
      - 127.0.0.1:${CORELAB_NOTEBOOK_PORT:-8401}:${CORELAB_NOTEBOOK_PORT:-8401}
    volumes:
      - ${CORELAB_WORKSPACE:-./workspace}:/labs
      # Its owner is you, even when Docker has just made the workspace as root.
      - ./compose.yaml:/etc/corelab/owner:ro
