"""What goes wrong in both im2col and col2im."""

from fishbook.authoring import Exercise

# The six axes of the windows, in their right order: which window it is, and then which of its numbers.
IMAGE, OUT_ROW, OUT_COLUMN, CHANNEL, ROW, COLUMN = range(6)

CHANNELS_LAST = (IMAGE, OUT_ROW, OUT_COLUMN, ROW, COLUMN, CHANNEL)
WINDOW_BY_COLUMNS = (IMAGE, OUT_ROW, OUT_COLUMN, CHANNEL, COLUMN, ROW)
PLACES_BY_COLUMNS = (IMAGE, OUT_COLUMN, OUT_ROW, CHANNEL, ROW, COLUMN)
IMAGES_ALTERNATE = (OUT_ROW, OUT_COLUMN, IMAGE, CHANNEL, ROW, COLUMN)
CHANNELS_IN_ROWS = (IMAGE, CHANNEL, OUT_ROW, OUT_COLUMN, ROW, COLUMN)
PLACES_LAST = (IMAGE, CHANNEL, ROW, COLUMN, OUT_ROW, OUT_COLUMN)

MOVES_BY_ONE = "The windows are counted with the stride, but move by one pixel. Where does window i start?"


def add_counting_mistakes(exercise: Exercise) -> None:
    exercise.edit(
        "no-plus-one", "The last row and column of windows are missing. n steps make n + 1 places.", "+ 1", "", times=2
    )
    exercise.edit("rounds-up", "A window that sticks out is counted. Round down, with //.", "+ 1", "+ stride", times=2)
