#!/usr/bin/env bash
# Follows docs/ndp-kernels.md: saves each file that it shows, runs its commands, and compares what they print.
set -euo pipefail
page=$PWD/docs/ndp-kernels.md
export PATH=$PWD:$PATH HOME=$TEST_TMPDIR
cd "$TEST_TMPDIR"

blocks() { awk -v fence='```'"$1" '$0 == "```" { inside = 0 } inside { print } $0 == fence { inside = 1 }' "$page"; }

blocks c >lengths.c
blocks yaml >lengths.yaml
blocks sh >commands.sh
bash -euo pipefail commands.sh >printed.txt
blocks text | diff - printed.txt
cmp out/0/output.tsv out/2/output.tsv
