"""How start.py runs the `course` command."""

from helpers.cli import main

raise SystemExit(main())
