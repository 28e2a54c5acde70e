#!/bin/sh
# The event arrives as JSON on stdin. Exit 2 blocks the call, and stderr tells the model why.
if grep -q -e '--force'; then
  echo "Force pushes are not allowed here. Push a new commit instead." >&2
  exit 2
fi
