"""`python -m enricher`."""

from enricher.cli.main import main

if __name__ == "__main__":
    main()
