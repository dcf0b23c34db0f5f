#!/usr/bin/env bash
# Prints the window's table of docs/scale.md. Each size has a process of its own, for its peak memory.
set -euo pipefail
cd "$(dirname "$0")/../.."

rows_at() {
    LAMELLA_SCALE=$1 QT_QPA_PLATFORM=offscreen build/bin/lamella-app-tests window_scale_full |
        sed -n -e '/^FAIL/w /dev/stderr' -e 's/^QINFO[^|]*| //p'
}

usual=$(rows_at 1)
large=$(rows_at 10)
echo '| Action | UI thread, ms | At ten times | All threads, ms | At ten times | Peak MiB | At ten times |'
echo '| --- | ---: | ---: | ---: | ---: | ---: | ---: |'
paste -d '|' <(echo "$usual") <(echo "$large") | awk -F '|' '
    function figure(cell) { return sprintf(cell + 0 < 10 ? "%.1f" : "%.0f", cell + 0) }
    { print "| " $1 "| " figure($2), "|", figure($6), "|", figure($3), "|", figure($7), "|", figure($4), "|", figure($8), "|" }'
