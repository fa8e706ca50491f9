"""Chapter 2: what beginners get wrong. A gate has only sixteen truth tables, and each wrong one tells a story."""

from .checks import AND, NAND, OR, XOR

# Each truth table that a perceptron can have, for the inputs 00, 01, 10 and 11, and numbers that give it.
PERCEPTRONS = {
    "0000": "[1, 1]), -2.5",
    "1111": "[1, 1]), 0.5",
    "0001": "[1, 1]), -1.5",
    "0111": "[1, 1]), -0.5",
    "1110": "[-1, -1]), 1.5",
    "1000": "[-1, -1]), 0.5",
    "0011": "[1, 0]), -0.5",
    "1100": "[-1, 0]), 0.5",
    "0101": "[0, 1]), -0.5",
    "1010": "[0, -1]), 0.5",
    "0010": "[1, -1]), -0.5",
    "0100": "[-1, 1]), -0.5",
    "1011": "[1, -1]), 0.5",
    "1101": "[-1, 1]), 0.5",
}
NEVER = (
    "never-fires",
    "It gives 0 for all four inputs: the total is never above 0. Print the total for (1, 1), and check the bias.",
)
ALWAYS = (
    "always-fires",
    "It gives 1 for all four inputs: the total is always above 0. Print the total for (1, 1), and check the bias.",
)
ONLY_X1 = (
    "ignores-x2",
    "The result depends on x1 alone. Is x1 used twice, or is the weight of x2 too small or of the wrong sign?",
)
ONLY_X2 = (
    "ignores-x1",
    "The result depends on x2 alone. Is x2 used twice, or is the weight of x1 too small or of the wrong sign?",
)
LOPSIDED = "weight-sign", "It treats (0, 1) and (1, 0) differently. Do the two weights have opposite signs?"
INVERTED = "inverted", "Every result is the opposite of the right one. Are all the signs, or the comparison, reversed?"
TOO_EAGER = "It fires too easily. Work out the total for (0, 1): how must the bias change?"
TOO_SHY = "It does not fire easily enough. Work out the total for (0, 1): how must the bias change?"
WRONG_WAY = "weights-point-the-wrong-way", "More input should {} this gate to fire. Look at the signs of the weights."

ANY_GATE = {"0000": NEVER, "1111": ALWAYS, "0011": ONLY_X1, "1100": ONLY_X1, "0101": ONLY_X2, "1010": ONLY_X2}
ANY_GATE |= dict.fromkeys(["0010", "0100", "1011", "1101"], LOPSIDED)
MORE, LESS = ((WRONG_WAY[0], WRONG_WAY[1].format(verb)) for verb in ("help", "make it harder for"))

for gate, numbers, own_stories in [
    (AND, "[1.0, 1.0]), -1.5", {"1110": INVERTED, "1000": MORE, "0111": ("acts-as-OR", f"This is OR. {TOO_EAGER}")}),
    (OR, "[1.0, 1.0]), -0.5", {"1000": INVERTED, "1110": MORE, "0001": ("acts-as-AND", f"This is AND. {TOO_SHY}")}),
    (NAND, "[-1.0, -1.0]), 1.5", {"0001": INVERTED, "0111": LESS, "1000": ("fires-for-00-only", TOO_SHY)}),
]:
    for table, (name, message) in (ANY_GATE | own_stories).items():
        gate.slip(name, message, (numbers, PERCEPTRONS[table]))

slip, LAST = XOR.slip, "AND(not_both, at_least_one)"
slip(
    "acts-as-AND",
    "This is AND's truth table. Does the last gate get the results of the first two, or x1 and x2 again? "
    "If it gets the results, is the first gate the right one?",
    (LAST, "AND(x1, x2)"),
)
slip(
    "acts-as-OR",
    "This is OR's truth table: nothing rules out (1, 1). Which gate gives 0 only there?",
    (LAST, "OR(x1, x2)"),
)
slip(
    "acts-as-NAND",
    "This is NAND's truth table: nothing rules out (0, 0). Which gate gives 0 only there?",
    (LAST, "not_both"),
)
slip(
    "always-fires",
    "It always gives 1. Should the last gate need one of its inputs, or both?",
    ("return AND", "return OR"),
)
slip("never-fires", "It never gives 1. Write out what each of the three gates gives for (0, 1).", ("= OR(", "= AND("))
slip("inverted", "Every result is the opposite of the right one. Look at the last gate.", ("return AND", "return NAND"))
slip(
    "fires-for-00-only",
    "It gives 1 only for (0, 0). Write out what each gate gives for (0, 1).",
    (LAST, "1 - at_least_one"),
)
for lopsided in ("AND(not_both, x1)", "AND(not_both, x2)", "NAND(not_both, x1)", "NAND(not_both, x2)"):
    slip(
        "input-mixed-up",
        "It treats (0, 1) and (1, 0) differently. Check the two arguments of each gate.",
        (LAST, lopsided),
    )
for alone in ("AND(x1, x1)", "AND(x2, x2)", "NAND(x1, x1)", "NAND(x2, x2)"):
    slip(
        "ignores-an-input",
        "The result depends on one input alone. Check the two arguments of each gate.",
        (LAST, alone),
    )
