"""The labels of the page on which a network is trained, and then reads what is drawn."""

from fishbook.authoring import say
from fishbook.demos.progress import LOSS, LOSS_TITLE, SHARE_RIGHT, STEP

WORDS = {
    # Translators: the last row of a chapter in the list, and the title of its page.
    "trainAndDraw": say("Train and draw"),
    # Translators: the button that starts training the learner's network. It is also a page's title.
    "train": say("Train"),
    "trainAgain": say("Train again"),
    "gettingReady": say("Getting ready ..."),
    # Translators: opens the list of hyperparameters, such as the learning rate.
    "settings": say("Settings"),
    "useDefaults": say("Use the defaults"),
    "lossTitle": LOSS_TITLE,
    "loss": LOSS,
    "step": STEP,
    "shareRight": SHARE_RIGHT,
    "networkNotKept": say("This browser refuses to keep the trained network, so it lasts only as long as this page."),
    "draw": say("Draw a digit"),
    # Translators: stands in the empty square in which the learner draws.
    "drawHere": say("Draw here, with a mouse, a finger or a pen."),
    "untrained": say("Once your network is trained, it reads what you draw."),
    # Translators: a button that wipes the learner's drawing.
    "clear": say("Clear"),
    "example": say("Show a test digit"),
    # Translators: below the small image of 28 by 28 pixels that is made of a drawing.
    "seen": say("What your network sees"),
    "probabilities": say("The probability of each answer"),
}
