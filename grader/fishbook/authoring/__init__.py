"""The words that a pack is written in. A pack imports nothing else of fishbook's. See docs/packs.md."""

import numpy as np
from numpy.random import Generator

from fishbook.authoring import cache
from fishbook.authoring.causes import Cause
from fishbook.authoring.compare import close, differences, same
from fishbook.authoring.demos import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    Axes,
    Data,
    Dataset,
    Figure,
    InBrowser,
    Picture,
    Run,
    Setting,
    picture,
)
from fishbook.authoring.draws import Draw
from fishbook.authoring.exercises import Assigned, Chapter, Check, EndToEnd, Exercise, Item, Note, Rule, Shared, Subject
from fishbook.authoring.forms import CRASH, Text, Use
from fishbook.authoring.labels import RESULT, label
from fishbook.authoring.mistakes import Mistake
from fishbook.authoring.pack import Pack
from fishbook.authoring.progress import TooManyRounds, report_progress
from fishbook.authoring.reading import Pad, Prepared, Reader, Step
from fishbook.authoring.served import Served
from fishbook.authoring.spares import made_ahead
from fishbook.authoring.toolbox import drawn_once, numbers, one_hot, slopes
from fishbook.basics.browser import IN_A_BROWSER
from fishbook.basics.errors import FishbookError
from fishbook.basics.words import Message, Words, counted, listed, say

Array = np.ndarray

__all__ = [
    "Array",
    "Assigned",
    "Axes",
    "BLUE",
    "CRASH",
    "Cause",
    "Chapter",
    "Check",
    "Data",
    "Dataset",
    "Draw",
    "EndToEnd",
    "Exercise",
    "Figure",
    "FishbookError",
    "GREEN",
    "GREY",
    "Generator",
    "IN_A_BROWSER",
    "InBrowser",
    "Item",
    "Message",
    "Mistake",
    "Note",
    "ORANGE",
    "Pack",
    "Picture",
    "Pad",
    "Prepared",
    "RED",
    "RESULT",
    "Reader",
    "Rule",
    "Run",
    "Served",
    "Setting",
    "Shared",
    "Step",
    "Subject",
    "Text",
    "TooManyRounds",
    "Use",
    "Words",
    "cache",
    "close",
    "counted",
    "differences",
    "drawn_once",
    "label",
    "listed",
    "made_ahead",
    "numbers",
    "one_hot",
    "picture",
    "report_progress",
    "same",
    "say",
    "slopes",
]
