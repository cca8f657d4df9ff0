"""`python -m starter.cli`, the same as `onereply`."""

from starter.cli import main

main()
