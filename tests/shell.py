"""A user's shell, and a disk that is too small."""

import os
import subprocess


def typed(line, folder, env=()):
    """Run a line as it would be typed."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("PYTEST_", "FISHBOOK_"))}
    environment = inherited | {"PYTHONIOENCODING": "utf-8"} | dict(env)
    options = {"capture_output": True, "encoding": "utf-8", "input": "", "timeout": 300}
    return subprocess.run(line, shell=True, cwd=folder, env=environment, **options)


def files_of_at_most(size):
    """A `preexec_fn` under which a longer write stops short and fails, as on a full disk."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
