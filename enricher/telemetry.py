"""The variables that keep our libraries from reporting their use to their makers.

Each library reads its variable once, as it loads. So our own processes set these as they start,
and a module that imports one of the libraries sets them first, for the sake of other programs.
"""

NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
