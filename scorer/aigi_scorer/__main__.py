"""`python -m aigi_scorer`."""

from aigi_scorer.cli.main import main

raise SystemExit(main())
