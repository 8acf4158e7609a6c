"""The script's hypothesis, cost and gradient."""

from explorer.files.script.source import fill
from explorer.model.problem import Problem

_SIGMOID = '''
def sigmoid(z):
    """g(z) = 1 / (1 + e⁻ᶻ)"""
    return 1 / (1 + np.exp(-z))
'''

_SOFTMAX = '''
def softmax(z):
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ), for each row of z."""
    p = np.exp(z - z.max(axis=1, keepdims=True))  # the shift cancels, and prevents overflow
    return p / p.sum(axis=1, keepdims=True)
'''

_COST = '''
def cost(theta, X, y, lam=LAMBDA):                                          #? penalty
def cost(theta, X, y):                                                      #? !penalty
    """J(θ) = (1/m) Σ $formula + (λ/2m) Σ θⱼ², with j from 1"""             #? penalty
    """J(θ) = (1/m) Σ $formula"""                                           #? !penalty
    z = X @ theta
    losses = (sigmoid(z) - y) ** 2 / 2                                      #? squared
    # −log h is log(1 + e⁻ᶻ), which stays finite where h rounds to 0 or 1.  #? !squared !softmax
    losses = y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z)         #? !squared !softmax
    # log p is taken from z, so it stays finite where p rounds to 0.        #? softmax
    losses = -y * (z - np.logaddexp.reduce(z, axis=1, keepdims=True))       #? softmax
    return (losses.sum() + lam / 2 * np.sum(theta[1:] ** 2)) / len(y)       #? penalty
    return losses.sum() / len(y)                                            #? !penalty
'''

_GRADIENT = '''
def gradient(theta, X, y):
    """∇J = (1/m) Xᵀ$formula + (λ/m) θ, with no penalty on the intercept"""  #? penalty
    """∇J = (1/m) Xᵀ$formula"""                                              #? !penalty
    h = sigmoid(X @ theta)                                                   #? !softmax
    p = softmax(X @ theta)                                                   #? softmax
    slope = X.T @ $error                                                     #? penalty
    slope[1:] += LAMBDA * theta[1:]                                          #? penalty
    return slope / len(y)                                                    #? penalty
    return X.T @ $error / len(y)                                             #? !penalty
'''

_PREDICT = '''
def predict(theta, X):
    """True where h ≥ THRESHOLD."""                               #? binary
    return X @ theta >= np.log(THRESHOLD / (1 - THRESHOLD))       #? binary
    """The column of the class with the highest score."""         #? !binary
    return np.argmax(X @ theta, axis=1)                           #? !binary
'''


def parts(problem: Problem) -> list[str]:
    mode = problem.settings.mode
    loss, slope, error = "[−y log h − (1 − y) log(1 − h)]", "(h − y)", "(h - y)"
    if mode == "softmax":
        loss, slope, error = "[−Σₖ yₖ log pₖ]", "(p − y)", "(p - y)"
    elif problem.settings.squared_error:
        loss, slope, error = "½ (h − y)²", "[(h − y) h (1 − h)]", "((h - y) * h * (1 - h))"
    elif mode == "ovr":
        loss = "Σₖ [−yₖ log hₖ − (1 − yₖ) log(1 − hₖ)]"
    return [
        fill(_SOFTMAX if mode == "softmax" else _SIGMOID, problem),
        fill(_COST, problem, formula=loss),
        fill(_GRADIENT, problem, formula=slope, error=error),
        fill(_PREDICT, problem),
    ]
