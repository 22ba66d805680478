"""The periods by which trends are counted. It imports nothing, so that `--help` stays quick."""

AUTO_PERIOD = "auto"
# How many days each has on average.
PERIOD_DAYS = {"day": 1, "week": 7, "month": 30.44, "quarter": 91.3, "year": 365.25}
PERIODS = (AUTO_PERIOD, *PERIOD_DAYS)
