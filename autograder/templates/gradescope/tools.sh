# shellcheck shell=sh
export PATH="/opt/corelab/tools/bin:$PATH"
export CORELAB_CACHE=/opt/corelab/cache
# conda's Rust looks for its linker under another name.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=/opt/corelab/tools/bin/cc
