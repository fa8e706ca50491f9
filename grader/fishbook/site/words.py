"""The page's own labels. The build renders them in each language, so the JavaScript has no sentence of its own."""

from fishbook.authoring import say
from fishbook.site.worker.uploads import TOO_LARGE

WORDS = {
    "unstarted": say(
        "If this page does not start: it needs a recent browser with JavaScript, and it must come from a web server, "
        "not from a file. To serve it on this computer, add --serve to the command that built it."
    ),
    # Translators: the button that opens the list of chapters on a phone.
    "menu": say("Exercises"),
    # Translators: a button that closes the list of chapters, or a message.
    "close": say("Close"),
    # Translators: a link for keyboard users, which jumps over the list of chapters.
    "skip": say("Go to the exercise"),
    # Translators: the first row of each chapter in the list.
    "introduction": say("Introduction"),
    # Translators: a button at the end of a chapter's introduction.
    "begin": say("Begin"),
    # Translators: heads the first page of the site.
    "welcome": say("Welcome"),
    "top": say("The top of this chapter's file: imports that all its exercises share"),
    # Translators: a small label beside the name of an optional exercise.
    "extra": say("extra"),
    "isExtra": say("This is an extra. It is worth no points, and you may skip it."),
    # Translators: a small label beside an exercise that cannot be done in a browser. Keep it short.
    "installedOnly": say("not here"),
    # Translators: names the code editor, for screen readers.
    "editor": say("Your code"),
    # Translators: a tooltip on a folded docstring in the editor.
    "unfold": say("Show the docstring"),
    "keys": say("Ctrl+Enter checks. Tab indents. To leave the editor, press Esc and then Tab."),
    # Translators: the button that checks the learner's code.
    "check": say("Check"),
    "checking": say("Checking ..."),
    "loading": say("Python is loading. You can read and write in the meantime."),
    "fetching": say("Fetching the data ..."),
    "restarting": say("Python had to be stopped, and is starting again. Your code is safe."),
    "notLoaded": say("Python could not be loaded. Your code is safe. Check your connection, and reload this page."),
    "brokeDown": say("Python crashed. Your code is safe, so try again."),
    "hasHung": say("This code ran for very long last time, so it was not checked again by itself."),
    # Translators: a button that saves all code as one text file, while Python is still loading.
    "saveAsText": say("Save it as plain text"),
    "notFetched": say("This could not be fetched. Go online, and try again."),
    "outdated": say("You have changed your code since this verdict."),
    # Translators: a button that leads to the next exercise.
    "next": say("Next"),
    # Translators: a button that shows the first hint.
    "hint": say("Hint"),
    "nextHint": say("Next hint"),
    "hideHints": say("Hide hints"),
    # Translators: a button that puts the exercise's stub back in the editor.
    "reset": say("Reset"),
    # Translators: a button that brings back the code from before a reset.
    "undoReset": say("Bring back my earlier code"),
    "tryTitle": say("Try a few lines of your own"),
    "tryAbout": say("They can use np and everything in this chapter. Ctrl+Enter runs them."),
    # Translators: a button that runs the learner's lines.
    "run": say("Run"),
    "running": say("Running ..."),
    # Translators: a button that stops running code.
    "stop": say("Stop"),
    "stopped": say("Stopped."),
    "nothingPrinted": say("It ran, and printed nothing."),
    "download": say("Download my work"),
    "open": say("Open my work"),
    "opening": say("Opening your files ..."),
    "tooLarge": TOO_LARGE,
    "notReadable": say("These files could not be read. Choose the files themselves, and not a folder."),
    "savedAsText": say("No workspace could be made, so all your code was saved as plain text, in fishbook.txt."),
    # Translators: a button that takes back the opening of a workspace.
    "undo": say("Undo"),
    "kept": say("Your work is kept in this browser."),
    "notKept": say("This browser refuses to keep your work. Download it before you close this page."),
    "offline": say("This page now works offline. Only the digits are fetched later, when they are first needed."),
    # Translators: names the choice of language.
    "language": say("Language"),
    # Translators: names the choice between light and dark colours.
    "theme": say("Colours"),
    # Translators: a choice of colours: light or dark, as the computer is set.
    "system": say("Auto"),
    # Translators: a choice of colours.
    "light": say("Light"),
    # Translators: a choice of colours.
    "dark": say("Dark"),
    # Translators: a link to the licences of the site's parts.
    "credits": say("Credits and licences"),
}
