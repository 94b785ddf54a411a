# One image for the controller and the nodes of a small Slurm cluster.
ARG BASE=debian:bookworm-slim
FROM ${BASE}
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        munge slurm-client slurmctld slurmd >/dev/null \
    && useradd --create-home teacher \
    && install -d -o munge -g munge /run/munge
COPY slurm.conf /etc/slurm/
