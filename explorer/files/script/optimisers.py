"""The script's `train`: the run's optimiser, taking the same number of steps."""

from collections.abc import Callable
from functools import partial

from explorer.files.script.source import fill
from explorer.model.problem import Problem
from explorer.model.speed.short_cuts import takes_short_cuts

_DESCENT = '''
def train(theta, X, y):
    """Gradient descent: θ ← θ − α∇J, all weights at once."""
    for _ in range(STEPS):
        theta = theta - ALPHA * gradient(theta, X, y)
    return theta
'''

_SCIPY = '''
def train(theta, X, y):
    """SciPy's $method, with no stopping rule but the number of steps."""
    from scipy.optimize import minimize

    def objective(flat):
        weights = flat.reshape(theta.shape)
        return cost(weights, X, y), gradient(weights, X, y).ravel()

    left = STEPS
    while left > 0:  # where a line search gives up early, start afresh from there
        options = {"maxiter": left, "gtol": 0$options}
        result = minimize(objective, theta.ravel(), jac=True, method="$method", options=options)
        theta, left = result.x.reshape(theta.shape), left - max(result.nit, 1)
    return theta
'''

_NEWTON = '''
def train(theta, X, y):
    """Newton's method: θ ← θ − t H⁻¹∇J, with t halved from 1 until the cost falls."""
    for _ in range(STEPS):                                                         #? !to_optimum
    # Logit Explorer took short cuts to the same optimum, in STEPS steps.          #? to_optimum
    for _ in range(STEPS + 100):                                                   #? to_optimum
        before, slope = cost(theta, X, y), gradient(theta, X, y)
        if abs(slope).max() < 1e-10:                                               #? to_optimum
            break                                                                  #? to_optimum
        step = -newton_direction(theta, X, slope)
        while True:
            promised = -np.sum(slope * step)
            too_small_to_see = not promised > 1e-15 * before
            if too_small_to_see or cost(theta + step, X, y) < before - 1e-4 * promised:
                break
            step = step / 2
        theta = theta + step
    return theta
'''

_DIRECTION = '''
def newton_direction(theta, X, slope):
    """H⁻¹∇J, with H = (1/m) Xᵀ diag(h (1 − h)) X$plus."""                    #? binary !squared
    """H⁻¹∇J, with Gauss and Newton's H = (1/m) Xᵀ diag(h (1 − h))² X$plus."""        #? squared
    """H⁻¹∇J for each class, with H = (1/m) Xᵀ diag(h (1 − h)) X$plus."""             #? ovr
    """H⁻¹∇J. H's block for classes k and j is (1/m) Xᵀ diag(pₖ (δₖⱼ − pⱼ)) X."""     #? softmax
    (m, n), K = X.shape, theta.shape[1]                                               #? softmax
    m, n = X.shape                                                         #? !softmax penalty
    m = len(X)                                                             #? !softmax !penalty
    penalty = np.diag([0] + [LAMBDA] * (n - 1))                                       #? penalty
    h = sigmoid(X @ theta)                                                            #? !softmax
    curvature = h * (1 - h)                                                #? !softmax !squared
    curvature = (h * (1 - h)) ** 2                                                    #? squared
    return solve($binary_hessian / m, slope)                                          #? binary
    hessians = [$ovr_hessian / m for w in curvature.T]                                #? ovr
    return np.column_stack([solve(H, column) for H, column in zip(hessians, slope.T)])  #? ovr
    p = softmax(X @ theta).T                                                          #? softmax
    H = np.block([[X.T * (p[k] * ((k == j) - p[j])) @ X for j in range(K)] for k in range(K)])  #? softmax
    H += np.kron(np.eye(K), penalty)                                          #? softmax penalty
    # Adding one number to every class's $free changes nothing. Curvature in        #? softmax
    # that direction makes H invertible, and keeps the step out of it.                #? softmax
    H += np.kron(np.ones((K, K)), np.diag($stiffness)) * m / K**2                     #? softmax
    return solve(H / m, slope.T.ravel()).reshape(K, n).T                              #? softmax
'''  # noqa: E501

_SOLVE = '''
def solve(H, slope):
    """H⁻¹ times the slope, also where H is singular or nearly so."""
    size = np.resize(SIZES, len(slope))                                         #? !scaling
    H, slope = H / np.outer(size, size), slope / size                           #? !scaling
    curvatures, directions = np.linalg.eigh(H)
    along = directions.T @ slope
    least = max(1e-14 * np.median(H.diagonal()), 2e-15 * curvatures[-1], 1e-17)
    along[(curvatures < least) & (abs(along) < 1e-13)] = 0  # flat and level: stay put
    return directions @ (along / np.maximum(curvatures, least))                 #? scaling
    return directions @ (along / np.maximum(curvatures, least)) / size          #? !scaling
'''


def parts(problem: Problem, converged: bool) -> list[str]:
    """`converged` says whether the step on show is the optimum."""
    return TRAINERS[problem.settings.optimizer](problem, converged)


def drift(problem: Problem) -> str:
    """Why the script's θ may not be the run's."""
    if _takes_short_cuts(problem):
        return (
            "With this many points or weights Logit Explorer takes short cuts in Newton's "
            "method, so its steps are not the textbook's."
        )
    return "This run magnifies rounding errors, so the repeat has drifted from it."


def _takes_short_cuts(problem: Problem) -> bool:
    return problem.settings.optimizer == "newton" and takes_short_cuts(problem.objective)


def _descent(problem: Problem, converged: bool) -> list[str]:
    return [fill(_DESCENT, problem)]


def _scipy(method: str, options: str, problem: Problem, converged: bool) -> list[str]:
    return [fill(_SCIPY, problem, method=method, options=options)]


def _newton(problem: Problem, converged: bool) -> list[str]:
    penalised = problem.settings.l2 > 0
    hessian = "(X.T * {} @ X + penalty)" if penalised else "X.T * {} @ X"
    stiffness = "np.ones(n)" if problem.settings.scaling else "SIZES**2"
    direction = fill(
        _DIRECTION,
        problem,
        plus=" + λ/m" if penalised else "",
        binary_hessian=hessian.format("curvature"),
        ovr_hessian=hessian.format("w"),
        free="intercept" if penalised else "weight of a term",
        stiffness="np.arange(n) == 0" if penalised else stiffness,
    )
    train = fill(_NEWTON, problem, to_optimum=converged and _takes_short_cuts(problem))
    return [train, direction, fill(_SOLVE, problem)]


TRAINERS: dict[str, Callable[[Problem, bool], list[str]]] = {
    "gd": _descent,
    "cg": partial(_scipy, "CG", ""),
    "bfgs": partial(_scipy, "BFGS", ""),
    "lbfgs": partial(_scipy, "L-BFGS-B", ', "ftol": 0, "maxfun": 10**9'),
    "newton": _newton,
}
