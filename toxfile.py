"""The part of tox.ini that depends on the arguments. A learner's work needs the kit, but none of its test tools."""

import sys
from pathlib import Path

from tox.config.loader.memory import MemoryLoader
from tox.config.sets import EnvConfigSet
from tox.plugin import impl
from tox.session.state import State

ROOT = Path(__file__).resolve().parent


@impl
def tox_add_env_config(env_conf: EnvConfigSet, state: State) -> None:
    targets = [Path(argument).resolve() for argument in state.conf.pos_args(None) or ()]
    if any(target.is_relative_to(ROOT / "exercises") for target in targets) and not env_conf.name.startswith("."):
        env_conf.loaders.insert(0, MemoryLoader(extras=[], package="wheel"))
        env_conf["set_env"].update({"FISHBOOK_PYTHON": sys.executable, "FISHBOOK_START": str(ROOT / "start.py")})
