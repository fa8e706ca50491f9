"""The error for something that checked code may not do."""

PROGRAMS = "starting or signalling a program"
NETWORK = "using the network"
FILES = "changing files in this way"
WINDOWS = "opening a window"
SYSTEM = "calling on the system directly"


class Refused(PermissionError):
    """An OSError, so that code which is ready for a closed network or a read-only disk goes on as it planned."""

    def __init__(self, action: str) -> None:
        super().__init__(f"Checks do not allow {action}.")
        self.action = action
