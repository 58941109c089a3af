#!/usr/bin/env bash
# After a change that is meant to move a figure: ./bazelw run //tests/gate -- --accept
gate=${BUILD_WORKSPACE_DIRECTORY:-.}/tests/gate
exec ./simyard check "$gate/suite.yaml" --baseline "$gate/suite.baseline" --dir "$TEST_TMPDIR" "$@"
