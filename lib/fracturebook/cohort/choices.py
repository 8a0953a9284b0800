"""The names of `compare`'s models, apart from the models so that a wrong one is refused without a slow import."""

from fracturebook.errors import InputError, unknown_name

MODELS = {
    "conditional": "conditional logistic regression, with a light ridge penalty",
    "logistic": "logistic regression, with a light ridge penalty",
    "cox": "Cox regression on all of follow-up, cause-specific where an event competes, with a light ridge penalty",
    "spline": "logistic regression with restricted cubic splines and indicators of missingness, "
    "with the best of six ridge penalties on three inner folds",
    "stepwise": "logistic regression, chosen forward by AIC from the 50 strongest terms",
    "forest": "a random forest, with the best of four settings on three inner folds",
    "xgboost": "gradient-boosted trees of depth 1 to 4, with the best of four settings on three inner folds",
    "svm": "a support vector machine with an RBF kernel and balanced classes, "
    "with the best of four settings on three inner folds",
    "pcvm": "a probabilistic classification vector machine",
    "ann": "an ensemble of 20 small neural networks",
    "rusboost": "boosted linear SVMs on balanced samples",
    "superlearner": "a weighted mean of logistic, stepwise, rusboost, an untuned forest and an untuned SVM, "
    "from five inner folds",
    "tsdpso_svm": "a support vector machine tuned by a particle swarm",
}


def choose_models(listed: str, matched: bool, timed: bool = False) -> list[str]:
    """The comma-separated names, or all that apply. The reference model is always there, and first."""
    names = [name.strip().lower() for name in listed.split(",") if name.strip()]
    for name in names:
        if name not in MODELS:
            raise unknown_name("model", name, MODELS)
    if "conditional" in names and not matched:
        raise InputError("The model 'conditional' needs matched sets. Name their column with --strata.")
    if "cox" in names and not timed:
        raise InputError("The model 'cox' needs follow-up times. Give --time and --horizon.")
    usual = [name for name in MODELS if name != "conditional" and (timed or name != "cox")]
    return list(dict.fromkeys(["conditional" if matched else "logistic", *(names or usual)]))
