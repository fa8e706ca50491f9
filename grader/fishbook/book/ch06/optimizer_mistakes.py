"""Chapter 6: what goes wrong in an optimizer."""

from .checks import SGD, AdaGrad, Adam, Momentum
from .optimizers import REBINDS

LOOP = "for key in params:"
FORGETS = "Every step acts like the first. Is {} set to zeros in each call, or never stored in self?"
NO_EPSILON = "Where the gradient is 0, this divides 0 by 0. Add a tiny number to the divisor, inside its brackets."
HUGE_EPSILON = "The steps are far too small. Is it 1e7 where it should be 1e-7?"
NO_ROOT = "The step is divided by {0} itself. It should be divided by the square root of {0}."

for optimizer, sign, rate in ((SGD, "-", 0.01), (Momentum, "+", 0.01), (AdaGrad, "-", 0.01), (Adam, "-", 0.001)):
    slip, STEP, other = optimizer.slip, f"params[key] {sign}= ", "+" if sign == "-" else "-"
    slip("uphill", "The step goes uphill, with the gradient. Look at each sign.", (STEP, f"params[key] {other}= "))
    slip("rebinds-params", REBINDS, (STEP, f"params[key] = params[key] {sign} "))
    slip("replaces-params", "Each parameter is replaced by its step. Is it = for -= or +=?", (STEP, "params[key] = "))
    slip("negates-step", "Each parameter is replaced by minus its step. Is it =- for -=?", (STEP, "params[key] = -"))
    slip(
        "changes-nothing",
        "params is just as it was. update must change its arrays: a copy, or what it returns, is not used.",
        (STEP, "_ = "),
    )
    slip("ignores-lr", "The step is not scaled by lr.", ("self.lr * ", ""))
    slip(
        "fixed-lr", f"lr is always {rate}. Keep the one that __init__ is given.", ("self.lr = lr", f"self.lr = {rate}")
    )
    slip(
        "first-key-only",
        "Only the first parameter moves. Does the loop end early?",
        (LOOP, "for key in [*params][:1]:"),
    )
    slip(
        "last-key-only",
        "Only the last parameter moves. Is the step indented into the loop?",
        (LOOP, "for key in [*params][-1:]:"),
    )
    slip(
        "pairs-by-position",
        "Parameters and gradients are paired by their order. Look each gradient up by its key.",
        (LOOP, "for key, other in zip(params, grads):"),
        ("grads[key]", "grads[other]"),
    )
SGD.slip("ignores-gradient", "The step is made of the parameter, not of its gradient.", ("* grads", "* params"))
SGD.slip("divides-by-lr", "The gradient is divided by lr, but should be multiplied.", ("self.lr *", "1 / self.lr *"))

slip, OLD = Momentum.slip, "self.momentum * self.v.get(key, 0)"
slip("forgets", FORGETS.format("v"), (OLD, "0"))
slip("no-friction", "The old velocity is kept in full. Multiply it by momentum.", ("self.momentum * ", ""))
slip("adds-to-velocity", "The new velocity is added to the old. Is it += for =?", (OLD, f"self.v.get(key, 0) + {OLD}"))
slip("old-velocity-negated", "The old velocity is subtracted. It should carry on the same way.", (OLD, f"-{OLD}"))
slip("fixed-momentum", "momentum is always 0.9. Keep the one that __init__ is given.", ("= momentum", "= 0.9"))
slip("settings-swapped", "lr and momentum have changed places.", ("= lr", "= (momentum)"), ("= momentum", "= lr"))
slip(
    "averages",
    "The gradient is scaled by 1 - momentum too, as in Adam. Here lr is enough.",
    ("self.lr *", "self.lr * (1 - self.momentum) *"),
)
slip("lr-twice", "lr is applied twice. The velocity already has it.", ("+= self.v", "+= self.lr * self.v"))
slip(
    "starts-from-params",
    "The velocity starts as the parameter. It should start as zeros.",
    ("key, 0", "key, params[key]"),
)
slip("starts-from-ones", "The velocity starts as ones. It should start as zeros.", ("key, 0", "key, 1"))
slip(
    "one-velocity",
    "All parameters share one velocity. Keep one for each key.",
    ("v[key]", "v[0]"),
    ("get(key", "get(0"),
)
slip(
    "moves-first",
    "The parameter moves by the old velocity. Work out the new one first.",
    ("self.v[key] = ", "old = self.v.get(key, 0)\n            self.v[key] = "),
    ("+= self.v[key]", "+= old"),
)
slip(
    "nesterov",
    "This is Nesterov's variant, which looks one step ahead. Here the step is just the new velocity.",
    ("+= self.v[key]", "+= self.momentum * self.v[key] - self.lr * grads[key]"),
)

slip, OLD, DIVISOR = AdaGrad.slip, "self.h.get(key, 0) + ", "(np.sqrt(self.h[key]) + 1e-7)"
slip("forgets", FORGETS.format("h") + " Is it = for +=?", (OLD, ""))
slip("not-squared", "h adds up the gradients themselves, so it can be negative. Square them.", ("g**2", "g"))
slip("times-two", "The gradient is doubled, not squared. A power is written **.", ("g**2", "g * 2"))
slip("absolute", "h adds up the sizes of the gradients. It should add up their squares.", ("g**2", "abs(g)"))
slip("one-sum", "h is one number for the whole array. Each element needs its own.", ("g**2", "np.sum(g**2)"))
slip("squares-params", "h adds up the squares of the parameter, not of its gradient.", ("g**2", "params[key] ** 2"))
slip("no-root", NO_ROOT.format("h"), ("np.sqrt", ""))
slip("multiplies", "The step is multiplied by the root of h, but should be divided.", ("g / (", "g * ("))
slip("no-gradient", "The step is lr over the root of h. Where is g?", ("self.lr * g", "self.lr"))
slip("plain-sgd", "The step is plain SGD's. It is never divided by the root of h.", (DIVISOR, "1"))
slip("no-epsilon", NO_EPSILON, (" + 1e-7", ""))
slip("huge-epsilon", HUGE_EPSILON, ("1e-7", "1e7"))
slip(
    "steps-first",
    "The step uses h from before this gradient. Add to h first.",
    ("sqrt(self.h[key])", "sqrt(self.h[key] - g**2)"),
)
slip("one-h", "All parameters share one h. Keep one for each key.", ("h[key]", "h[0]"), ("get(key", "get(0"))

slip, FIX_M, FIX_V = Adam.slip, " / (1 - self.beta1**self.t)", " / (1 - self.beta2**self.t)"
slip(
    "no-bias-correction",
    "m and v are used as they are. Early on they are too small: correct both.",
    (FIX_M, ""),
    (FIX_V, ""),
)
slip("m-not-corrected", "The bias of v is corrected, but that of m is not.", (FIX_M, ""))
slip("v-not-corrected", "The bias of m is corrected, but that of v is not.", (FIX_V, ""))
slip("correction-inverted", "The corrections multiply, but should divide.", ("] / (1 -", "] * (1 -"))
slip(
    "corrections-swapped",
    "m is corrected with beta2, and v with beta1.",
    ("beta1**", "beta2 **"),
    ("beta2**", "beta1**"),
)
slip("correction-times-t", "beta is multiplied by t. A power is written **.", ("**self.t", " * self.t"))
slip("t-stays-one", "The correction is the first step's every time. Does t grow, and is it used?", ("t += 1", "t = 1"))
slip(
    "t-starts-at-zero",
    "t is 0 during the first step, so the correction divides by 0. Count first.",
    ("t = 0", "t = -1"),
)
slip("t-starts-at-two", "t is 2 during the first step, but should be 1.", ("t = 0", "t = 1"))
slip(
    "t-counts-parameters",
    "t grows with each parameter. It should grow once in each call, outside the loop.",
    (f"self.t += 1\n        {LOOP}", f"{LOOP}\n            self.t += 1"),
)
slip(
    "keeps-corrected-values",
    "The corrected m and v are stored, so they are corrected again. Keep m_hat and v_hat apart.",
    ("m_hat = ", "m_hat = self.m[key] = "),
    ("v_hat = ", "v_hat = self.v[key] = "),
)
slip(
    "keeps-corrected-lr",
    "The corrected learning rate is stored, so it is corrected again in each step. Leave self.lr as it is.",
    ("t += 1", "t += 1\n        self.lr *= (1 - self.beta2**self.t) ** 0.5 /(1 - self.beta1**self.t)"),
    (FIX_M, ""),
    (FIX_V, ""),
)
slip(
    "folded-without-root",
    "v's correction stands outside the square root, so it needs a square root of its own.",
    (FIX_V, ""),
    ("self.lr * m_hat", "self.lr * (1 - self.beta2**self.t) * m_hat"),
)
slip("forgets", FORGETS.format("m or v"), ("self.m.get(key, 0)", "0"), ("self.v.get(key, 0)", "0"))
slip(
    "no-decay",
    "The old m and v are kept in full. Multiply each by its beta.",
    ("self.beta1 * self", "self"),
    ("self.beta2 * self", "self"),
)
slip(
    "adds-to-averages",
    "The new averages are added to the old. Is it += for =?",
    ("self.beta1 * self", "(1 + self.beta1) * self"),
    ("self.beta2 * self", "(1 + self.beta2) * self"),
)
slip(
    "gradient-in-full",
    "g goes into m and v in full. Scale it by 1 - beta.",
    ("(1 - self.beta1) * ", ""),
    ("(1 - self.beta2) * ", ""),
)
slip("betas-swapped", "beta1 and beta2 have changed places.", ("= beta1", "= (beta2)"), ("= beta2", "= beta1"))
slip(
    "beta1-twice",
    "v is averaged with beta1. It has a setting of its own.",
    ("self.beta2 * self.v", "self.beta1 * self.v"),
    ("(1 - self.beta2) * g", "(1 - self.beta1) * g"),
)
slip("beta1-twice", "v is averaged with beta1. It has a beta of its own.", ("= beta2", "= beta1"))
slip(
    "fixed-betas",
    "The betas are always the defaults. Keep the ones that __init__ is given.",
    ("= beta1", "= 0.9"),
    ("= beta2", "= 0.999"),
)
slip("not-squared", "v averages the gradients themselves, so it can be negative. Square them.", ("g**2", "g"))
slip("v-from-m", "The new v is built on the old m. Build it on the old v.", ("self.v.get", "self.m.get"))
slip("no-root", NO_ROOT.format("v_hat"), ("np.sqrt", ""))
slip("steps-along-g", "The step goes along this gradient. It should go along the average, m_hat.", ("* m_hat", "* g"))
slip("no-epsilon", NO_EPSILON, (" + 1e-7", ""))
slip("huge-epsilon", HUGE_EPSILON, ("1e-7", "1e7"))
