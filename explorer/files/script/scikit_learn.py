"""The script's fit in scikit-learn, and what it says where that cannot give the same θ."""

from explorer.files.script.source import fill, printed
from explorer.model.outcome import Outcome
from explorer.model.problem import Problem

_FIT = '''
def train_with_scikit_learn(X, y):
    """The same cost, minimised by scikit-learn. It adds the intercept itself."""
    from sklearn.linear_model import LogisticRegression

    used = [j for j in range(1, len(TERMS)) if j not in CONSTANT]                  #? constant
                                                                                   #? constant
    def fit(target):
        model = LogisticRegression(C=$c, solver="newton-cholesky", tol=1e-12)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the output says if it ends somewhere else
            model.fit(X[:, 1:], target)                                            #? !constant
            model.fit(X[:, used], target)                                          #? constant
        return np.vstack([model.intercept_, model.coef_.T])                        #? !constant
        theta = np.zeros((len(TERMS), len(model.coef_)))                           #? constant
        theta[0], theta[used] = model.intercept_, model.coef_.T                    #? constant
        return theta                                                               #? constant

    return fit(y)[:, 0]                                                            #? binary
    return np.hstack([fit(column) for column in y.T])                              #? ovr
    # It fits two classes as one binary model, whose θ is the difference of ours.  #? softmax two
    return fit(y[:, 1]) * [-0.5, 0.5]                                              #? softmax two
    theta = fit(y.argmax(axis=1))                                                  #? softmax !two
    return theta - theta.mean(axis=1, keepdims=True)  # only differences matter    #? softmax !two
'''

_COMPARE = """
def compare_with_scikit_learn(X, y, show):
    try:
        theta = train_with_scikit_learn(X, y)
    except ImportError:
        print("\\nscikit-learn is not installed, so its fit is left out.")
        return
    show("scikit-learn", theta)
    if agree(theta, SHOWN, X):
        print("scikit-learn finds the same theta.")
    else:
        $reason
"""

_UNABLE = """
def compare_with_scikit_learn(X, y, show):
    print()
    $reason
"""

_DIFFERS = "scikit-learn cannot give the same theta"


def takes_part(problem: Problem) -> bool:
    return _inability(problem) is None


def parts(problem: Problem, outcome: Outcome | None, ended: bool) -> list[str]:
    """`outcome` is the whole run's, and `ended` says whether the step is its last."""
    if inability := _inability(problem):
        return [fill(_UNABLE, problem, reason=printed(f"{_DIFFERS}: {inability}", 4))]
    c = "np.inf"
    if problem.settings.l2:
        # Two softmax columns ±θ/2 carry half the penalty of the one binary θ that it fits.
        doubled = problem.settings.mode == "softmax" and len(problem.outputs) == 2
        c = "2 / LAMBDA" if doubled else "1 / LAMBDA"
    reason = printed(f"{_DIFFERS}: {_difference(problem, outcome, ended)}", 8)
    return [fill(_FIT, problem, c=c), fill(_COMPARE, problem, reason=reason)]


def _inability(problem: Problem) -> str | None:
    if problem.settings.squared_error:
        return "its logistic regression has no squared error."
    if problem.features.constant[1:].all():
        return "it needs a term that varies, and this model has none."
    return None


def _difference(problem: Problem, outcome: Outcome | None, ended: bool) -> str:
    if outcome == "separable":
        return (
            "the classes are separable, so no finite optimum exists, and each optimiser stops "
            "somewhere else."
        )
    if outcome == "converged" and ended:
        return (
            "it stops at other weights. If J is the same, the points do not fix the weights that "
            "closely, and both answers are right."
        )
    doubt = "" if outcome == "converged" or problem.settings.l2 else ", if there is one"
    return f"this step is short of the optimum, and scikit-learn goes on to the optimum{doubt}."
