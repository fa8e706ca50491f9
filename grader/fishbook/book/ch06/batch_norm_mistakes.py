"""Chapter 6: what goes wrong in BatchNormalization."""

from ..network_slips import add_parameter_slips
from .checks import BatchNormalization

slip, STATS = BatchNormalization.slip, "x.mean(axis=0), x.var(axis=0)"
X_HAT, OUT, DX = "(x - mean) / self.std", "self.gamma * self.x_hat + self.beta", "direct - through_mean - through_var"
slip(
    "whole-batch",
    "One mean and variance serve the whole batch. Each column needs its own.",
    (STATS, "x.mean(), x.var()"),
)
slip(
    "along-rows",
    "Each row is normalized. Which axis runs down the batch?",
    (X_HAT, "((x.T - x.mean(axis=1)) / np.sqrt(x.var(axis=1) + 1e-6)).T"),
)
slip("sum-for-mean", "The columns' sums are subtracted, not their means.", ("x.mean", "x.sum"))
slip(
    "variance-not-centred",
    "The variance is the mean of x squared. Subtract the mean first.",
    ("x.var(", "(x**2).mean("),
)
slip("variance-summed", "The squared differences are added up, but should be averaged.", ("x.var(", "len(x) * x.var("))
slip(
    "sample-variance",
    "The variance divides by the batch size minus 1. Divide by the batch size.",
    ("x.var(", "x.var(ddof=1, "),
)
slip("root-twice", "The root is taken of what is already the standard deviation.", ("x.var", "x.std"))
slip("no-root", "x is divided by the variance. It should be divided by its square root.", ("np.sqrt", ""))
slip("not-centred", "The mean is never subtracted from x.", (X_HAT, "x / self.std"))
slip("no-brackets", "Only the mean is divided, since / comes before -.", (X_HAT, "x - mean / self.std"))
slip("not-divided", "x is centred, but never divided by its standard deviation.", (X_HAT, "x - mean"))
slip("no-epsilon", "A column with no spread divides 0 by 0. Add a tiny number to the variance.", (" + 1e-6", ""))
slip("huge-epsilon", "Nearly all that is left is beta. Is it 1e6 where it should be 1e-6?", ("1e-6", "1e6"))
slip("not-scaled-or-shifted", "This is x_hat. Scale it by gamma and shift it by beta.", (OUT, "self.x_hat"))
slip("no-beta", "forward never adds beta.", (" + self.beta", ""))
slip("no-gamma", "forward never multiplies by gamma.", ("self.gamma * self.x_hat", "self.x_hat"))
slip("scales-x", "gamma multiplies x as it came. It should multiply x_hat.", ("gamma * self.x_hat", "gamma * x"))
slip(
    "gamma-and-beta-swapped",
    "beta scales and gamma shifts. Turn them round.",
    (OUT, "self.beta * self.x_hat + self.gamma"),
)
slip("tests-by-default", "With no train_flg, forward acts as at test time. The default is True.", ("= True", "= False"))
slip(
    "flag-inverted",
    "Training and test time have changed places. Look at the `if`.",
    ("if train_flg", "if not train_flg"),
)
slip(
    "tests-with-the-batch",
    "At test time it uses the batch's own mean and variance, not the running ones.",
    ("if train_flg", "if True"),
)

KEPT, ADDED, RUNNING = "self.momentum * self.running", "(1 - self.momentum) *", "self.running_mean, self.running_var"
slip(
    "momentum-inverted",
    "momentum weighs the batch, as in PyTorch. Here it weighs the old running value.",
    ("= momentum", "= 1 - momentum"),
)
slip("fixed-momentum", "momentum is always 0.9. Keep the one that __init__ is given.", ("= momentum", "= 0.9"))
slip(
    "last-batch-only",
    "The running values are just the last batch's. Blend them with the old ones.",
    ("= momentum", "= 0"),
)
slip(
    "never-updated", "The running values stay at their start. Update them in self, in training.", ("= momentum", "= 1")
)
slip(
    "running-restarts",
    "The running values start from 0 again in each call. Set them up only once.",
    (KEPT, f"0 * {KEPT}"),
)
slip("batch-in-full", "The batch's values are added in full. Scale them by 1 - momentum.", (ADDED, ""))
slip(
    "adds-to-running",
    "The new running values are added to the old. Is it += for =?",
    (KEPT, "(1 + self.momentum) * self.running"),
)
slip("running-std", "The running variance collects the standard deviation.", (f"{ADDED} var", f"{ADDED} np.sqrt(var)"))
slip("running-var-from-mean", "The running variance collects the mean.", (f"{ADDED} var", f"{ADDED} mean"))
slip(
    "running-sample-variance",
    "The running variance divides by the batch size minus 1, as in PyTorch. Use the same variance as in training.",
    (f"{ADDED} var", f"{ADDED} x.var(axis=0, ddof=1)"),
)
slip("no-root-at-test-time", "At test time x is divided by the variance, not by its root.", (RUNNING, f"{RUNNING}**2"))
slip(
    "starts-from-first-batch",
    "The running values start as the first batch's. They should start as zeros.",
    (STATS, f"{STATS}\n            if not self.running_var.any():\n                {RUNNING} = mean, var"),
)
slip(
    "trains-with-running-values",
    "In training it normalizes with the running values. Use this batch's own.",
    ("        else:\n            mean", "        if True:\n            mean"),
)
slip(
    "learns-at-test-time",
    "The running values change at test time too. Update them only in training.",
    (
        f"= {RUNNING}",
        f"= {RUNNING}\n            self.running_mean = self.momentum * mean + {ADDED} x.mean(axis=0)"
        f"\n            self.running_var = self.momentum * var + {ADDED} x.var(axis=0)",
    ),
)

DGAMMA = "(dout * self.x_hat).sum(axis=0)"
slip("dbeta-mean", "dbeta is a mean, but should be a sum.", ("dout.sum", "dout.mean"))
slip("dgamma-mean", "dgamma is a mean, but should be a sum.", ("x_hat).sum", "x_hat).mean"))
slip(
    "gradients-averaged",
    "dgamma and dbeta are means. The loss has already divided by the batch size.",
    (".sum", ".mean"),
)
slip(
    "gradients-axis",
    "dgamma and dbeta are summed along each row. They need one number for each column.",
    ("sum(axis=0)", "sum(axis=1)"),
)
slip("gradients-total", "dgamma and dbeta are single numbers. They need one for each column.", ("sum(axis=0)", "sum()"))
slip("dgamma-not-normalized", "dgamma uses x minus the mean. gamma multiplies x_hat.", (DGAMMA, f"{DGAMMA} * self.std"))
slip("dgamma-times-gamma", "dgamma has gamma in it. Use dout, not dout * gamma.", (DGAMMA, f"{DGAMMA} * self.gamma"))
slip("direct-road-only", "dx treats the mean and the variance as constants, but both depend on x.", (DX, "direct"))
slip("no-mean-road", "dx lacks the road through the mean.", (" - through_mean", ""))
slip("no-variance-road", "dx lacks the road through the variance.", (" - through_var", ""))
slip("no-direct-road", "dx lacks the direct road. Is it = where the roads should add up?", (DX, "-through_var"))
slip("mean-road-sign", "In dx, the road through the mean has the wrong sign.", ("- through_mean", "+ through_mean"))
slip(
    "variance-road-sign", "In dx, the road through the variance has the wrong sign.", ("- through_var", "+ through_var")
)
slip(
    "mean-road-summed",
    "In dx, the road through the mean is not divided by the batch size.",
    ("direct.mean", "direct.sum"),
)
slip(
    "variance-road-summed",
    "In dx, the road through the variance is not divided by the batch size.",
    ("x_hat).mean", "x_hat).sum"),
)
slip(
    "roads-summed",
    "In dx, the two indirect roads are sums. They should be means.",
    ("direct.mean", "direct.sum"),
    ("x_hat).mean", "x_hat).sum"),
)
slip(
    "variance-road-doubled",
    "In dx, the road through the variance is twice too large. The slope of a square root has a 0.5.",
    ("- through_var", "- 2 * through_var"),
)
slip(
    "variance-road-halved",
    "In dx, the road through the variance is half of what it should be. The slope of a square has a 2.",
    ("- through_var", "- through_var / 2"),
)
slip(
    "variance-road-power",
    "In dx, the road through the variance is std times too large. Count how often it is divided by std.",
    ("- through_var", "- through_var * self.std"),
)
slip(
    "dx-without-gamma",
    "dx starts from dout. It must first go back through the product with gamma.",
    ("dout * self.gamma", "dout"),
)
slip("dx-not-divided", "dx is never divided by std.", ("through_var) / self.std", "through_var)"))
slip(
    "dx-by-variance",
    "dx is divided by the variance, not by its root.",
    ("through_var) / self.std", "through_var) / self.std**2"),
)
add_parameter_slips(BatchNormalization, "gamma", "beta")
slip(
    "changes-its-input",
    "forward writes into x itself, which belongs to the caller. -= changes it.",
    (X_HAT, "np.subtract(x, mean, out=x) / self.std"),
)
