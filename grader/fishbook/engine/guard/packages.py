"""Stand-ins for the packages that open windows, or open files in C. Checked code may import them at any moment."""

import os
import sys
from typing import Any

from fishbook.engine.guard.file_calls import read, takes_name, write
from fishbook.engine.guard.other_calls import refusing
from fishbook.engine.guard.overlay import Overlay
from fishbook.engine.guard.patches import Patches, Real, StandIns
from fishbook.engine.guard.refusal import WINDOWS


def set_figures_aside(patches: Patches) -> None:
    """A notebook's own figures and style stay as they are, and it is shown none that checked code draws."""
    if helpers := sys.modules.get("matplotlib._pylab_helpers"):
        settings = sys.modules["matplotlib"].rcParams
        before = {key: value for key, value in dict.items(settings) if key != "backend"}
        patches.undo.callback(dict.update, settings, before)
        patches.replace(helpers.Gcf, "figs", type(helpers.Gcf.figs)())


def _figure_with_no_window(_overlay: Overlay, _real: Real, number: int, /, *arguments: Any, **options: Any) -> Any:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    return FigureCanvasAgg.new_manager(options.pop("FigureClass", Figure)(*arguments, **options), number)


def _do_nothing(*_: Any, **__: Any) -> None:
    return None


@takes_name
def _open_store(overlay: Overlay, real: Real, name: str, /, *arguments: Any, **options: Any) -> Any:
    mode = arguments[0] if arguments else options.get("mode", options.get("flag", "r"))
    access = read if mode == "r" else write
    return access(overlay, lambda path: real(os.fsencode(path), *arguments, **options), name)


def _save_tensors(overlay: Overlay, real: Real, /, obj: Any, f: Any, *arguments: Any, **options: Any) -> Any:
    return write(overlay, lambda file: real(obj, file, *arguments, **options), f)


STAND_INS: dict[str, StandIns] = {
    "matplotlib": {"use": _do_nothing, "interactive": _do_nothing},
    "matplotlib.pyplot": {
        "new_figure_manager": _figure_with_no_window,
        **dict.fromkeys(("show", "pause", "draw_if_interactive", "install_repl_displayhook"), _do_nothing),
    },
    "cv2": {
        "imread": read,
        **dict.fromkeys(("imwrite", "VideoWriter"), write),
        **refusing(WINDOWS, "imshow namedWindow waitKey destroyAllWindows"),
    },
    "torch": {"save": _save_tensors},
    "dbm.gnu": {"open": _open_store},
    "dbm.ndbm": {"open": _open_store},
    "h5py._hl.files": {"make_fid": _open_store},
}
