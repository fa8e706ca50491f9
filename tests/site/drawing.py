"""Use the page on which a network is trained, with a real pointer."""

from drawn_digits import strokes_of
from kit import CATALOG
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from fishbook.site import parts


def solved(chapters):
    """Each exercise's part, as the page keeps it."""
    texts = {}
    for chapter in CATALOG.select(chapters):
        texts |= parts.stub_parts(chapter, f"{chapter.solution_text}\n\nif __name__ == '__main__':\n    pass\n")
    return {id: text for id, text in texts.items() if CATALOG.chapter(id) is None and id != parts.ENDING}


def draw(visit, digit, kind="mouse", style=0):
    """It returns once the last stroke has been read."""
    visit.press("#clear")
    pad = visit.one("#pad")
    visit.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", pad)
    actions = ActionBuilder(visit.browser, mouse=PointerInput(kind, kind), duration=0)
    for stroke in strokes_of(digit, style):
        first, *others = ((stroke[::2] - 50) * pad.size["width"] / 150).astype(int).tolist()
        actions.pointer_action.move_to(pad, *first).pointer_down()
        for point in others:
            actions.pointer_action.move_to(pad, *point)
        actions.pointer_action.pointer_up()
    actions.perform()
    visit.one("#told:not([aria-busy])")
    return visit.text("#answer")
