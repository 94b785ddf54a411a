#!/bin/sh
# shellcheck source=autograder/templates/gradescope/tools.sh
. /autograder/source/tools.sh
exec corelab gradescope-run /autograder
