"""The baseline: the loop of Ziai and Vartakavi (arXiv 2402.06560), with a simulated annotator."""

import numpy as np
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV

ROUND = 10


def average_precision(truth, scores):
    """As sklearn.metrics.average_precision_score, whose input checks would take most of the run."""
    order = np.argsort(-scores)
    hits, falling = truth[order].astype(bool), -scores[order]
    ranks = falling.searchsorted(falling[hits], "right")
    return float(np.mean(hits.cumsum()[ranks - 1] / ranks))


def train(vectors, answers):
    """The recipe's classifier, or None while the answers are all the same."""
    rarer = min(answers.sum(), (~answers).sum())
    if rarer == 0:
        return None
    if rarer == 1:
        return LogisticRegression().fit(vectors, answers)
    return LogisticRegressionCV(
        cv=min(5, rarer),
        scoring=lambda model, held, truth: average_precision(truth, held @ model.coef_.ravel()),
        l1_ratios=(0,),
        use_legacy_attributes=False,
    ).fit(vectors, answers)


def teach(vectors, task, labels, random):
    """Yield (labels so far, weights, bias), from text search to `labels` answers. Above zero is a yes."""
    answers, text, labelled, model = task.answers, task.text, list(task.given), None
    undecided = text, -2.0  # below any product of unit vectors
    yield 0, *undecided
    hits, left_out = np.argsort(-(vectors @ text)), np.flatnonzero(task.truth < 0)
    for count in range(ROUND, labels + 1, ROUND):
        shuffled = random.permutation(len(vectors))
        if model is not None:
            logits = model.decision_function(vectors)
            feeds = [
                (np.argsort(-logits), 3),
                (np.argsort(abs(logits)), 3),
                (np.argsort(logits), 2),
                (shuffled, 2),
            ]
        elif count > ROUND and not answers[labelled].any():
            feeds = [(hits, ROUND)]
        else:
            feeds = [(hits, 5), (shuffled, 5)]
        for order, share in feeds:
            unasked = order[~np.isin(order, [*labelled, *left_out])]
            labelled.extend(unasked[: min(share, count - len(labelled))])
        model = train(vectors[labelled], answers[labelled])
        yield count, *(undecided if model is None else (model.coef_[0], model.intercept_[0]))
