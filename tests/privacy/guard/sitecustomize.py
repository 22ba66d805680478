"""Watches every Python process that has this folder on its path, and notes what it finds.

It refuses a connection beyond loopback before it is made, and a library that reports to its maker
before it loads, unless the library's telemetry is off.
"""

import os
import sys

SWITCHES = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}
LOOPBACK = ("127.0.0.1", "::1", "localhost")


def note(line):
    with open(os.environ["GUARD_NOTES"], "a") as notes:  # noqa: PTH123
        print(line, file=notes)


def refuse(what):
    note(f"refused {what}")
    raise PermissionError(what)


class Imports:
    """A finder, since `importlib.import_module` raises no audit event."""

    def find_spec(self, name, path, target=None):
        # `importlib.util.find_spec` only asks whether a library is there.
        if name in SWITCHES and sys._getframe(2).f_code.co_name != "find_spec":
            if os.environ.get(SWITCHES[name]) != "1":
                refuse(f"{name} with telemetry")
            note(f"loaded {name}")


def audit(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        refuse(f"a connection to {host}")
    note("connected to loopback")


sys.meta_path.insert(0, Imports())
sys.addaudithook(audit)
