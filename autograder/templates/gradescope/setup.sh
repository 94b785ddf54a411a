#!/usr/bin/env bash
# Gradescope runs this once, as root, with the network. It gets the tools, builds the grader,
# and grades the reference solution, so that a fault shows here and not on a learner's work.
set -euo pipefail
cd /autograder/source

if ! command -v micromamba >/dev/null; then
    apt-get update -qq
    apt-get install -qq --yes --no-install-recommends bzip2 ca-certificates curl
    curl --fail --silent --show-error --location https://micro.mamba.pm/api/micromamba/linux-64/latest |
        tar --extract --bzip2 --directory /usr/local bin/micromamba
fi
sed -nE 's/^ *- ((rust|gcc|valgrind)=.*)/\1/p' corelab/environment.yml |
    xargs micromamba create --yes --quiet --prefix /opt/corelab/tools --override-channels --channel conda-forge
micromamba clean --all --yes --quiet

# shellcheck source=autograder/templates/gradescope/tools.sh
. ./tools.sh
CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=0 cargo build --quiet --manifest-path corelab/Cargo.toml --package corelab
mv corelab/target/debug/corelab /opt/corelab/tools/bin/
rm -r corelab

corelab gradescope-run --rehearse /autograder
rm -rf /opt/corelab/cache/kit-build
