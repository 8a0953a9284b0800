"""scikit-learn's own checks. test_estimator_contract.py and test_weights.py cover the exempt ones."""

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import check_estimator

from fracturebook import models

ESTIMATORS = [
    models.TSDPSOSVC((0.1, 10), cv=2, n_particles=4, max_evaluations=6, n_jobs=1),
    models.StepwiseLogisticRegression(),
    models.RUSBoostClassifier(5),
    models.RiskForest(10, min_leaf=2),
    models.OneSidedUndersampler(),
    models.UndersampledClassifier(LogisticRegression()),
    models.SuperLearner([("logistic", LogisticRegression()), ("bayes", GaussianNB())], cv=3),
    models.ConditionalLogisticRegression(),
    models.ANNEnsembleClassifier(n_splits=3, n_repeats=1, n_starts=2, max_epochs=30),
    models.FuzzyTransformer(),
    models.FuzzyRuleClassifier(),
    models.PCVMClassifier(),
    models.OriginalPCVMClassifier(),
]
# These checks need an answer for continuous columns with no matched sets.
NEED_A_PREDICTION = [
    "check_dict_unchanged",
    "check_dtype_object",
    "check_estimators_dtypes",
    "check_estimators_pickle",
    "check_f_contiguous_array_estimator",
    "check_fit_idempotent",
    "check_fit_score_takes_y",
    "check_methods_sample_order_invariance",
    "check_methods_subset_invariance",
    "check_pipeline_consistency",
]
NEED_A_FIT = [
    *NEED_A_PREDICTION,
    "check_dont_overwrite_parameters",
    "check_estimators_fit_returns_self",
    "check_estimators_nan_inf",
    "check_estimators_overwrite_params",
    "check_fit2d_1feature",
    "check_fit2d_predict1d",
    "check_fit_check_is_fitted",
    "check_n_features_in",
    "check_n_features_in_after_fitting",
    "check_positive_only_tag_during_fit",
    "check_readonly_memmap_input",
]
NEED_A_CLASS = [
    "check_classifier_data_not_an_array",
    "check_classifiers_classes",
    "check_classifiers_train",
    "check_supervised_y_2d",
]
NEED_A_TRANSFORM = [
    "check_transformer_data_not_an_array",
    "check_transformer_general",
    "check_transformer_preserve_dtypes",
]
EQUIVALENCE = "check_sample_weight_equivalence_on_dense_data"
NEED_A_WEIGHTED_FIT = [
    EQUIVALENCE,
    "check_classifiers_one_label_sample_weights",
    "check_sample_weights_list",
    "check_sample_weights_not_an_array",
    "check_sample_weights_not_overwritten",
    "check_sample_weights_pandas_series",
    "check_sample_weights_shape",
]
EXEMPT = {
    models.UndersampledClassifier: {
        EQUIVALENCE: "the sampler draws rows at random, and copies of a row are drawn apart"
    },
    models.RUSBoostClassifier: {EQUIVALENCE: "each round draws rows at random, and copies of a row are drawn apart"},
    models.RiskForest: {EQUIVALENCE: "trees draw rows at random, in the order of the table"},
    models.ANNEnsembleClassifier: {EQUIVALENCE: "the random inner splits divide copies of a row, but never one row"},
    models.PCVMClassifier: {
        EQUIVALENCE: "candidates are drawn by row, and one may score its copies but not its own row"
    },
    models.TSDPSOSVC: {
        "check_class_weight_classifiers": "calibration undoes the shift that weights cause",
        EQUIVALENCE: "the check gives cv a list of splits, and only a number is accepted",
    },
    models.ConditionalLogisticRegression: dict.fromkeys(
        [
            *NEED_A_FIT,
            *NEED_A_WEIGHTED_FIT,
            *NEED_A_CLASS,
            "check_decision_proba_consistency",
            "check_non_transformer_estimators_n_iter",
        ],
        "the check gives no matched sets, without which fit refuses",
    ),
    models.FuzzyTransformer: dict.fromkeys(
        [*NEED_A_FIT, *NEED_A_TRANSFORM, "check_fit2d_1sample"],
        "the check gives continuous columns, and only 0 and 1 are accepted",
    ),
    models.FuzzyRuleClassifier: dict.fromkeys(
        [*NEED_A_PREDICTION, *NEED_A_CLASS], "the check gives rows that no rule covers"
    )
    | {"check_classifiers_train": "fixed rules learn nothing from the outcome"},
}


@pytest.mark.filterwarnings("ignore:Separation by")  # the checks' classes are separable
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def test_scikit_learn_contract(estimator):
    exempt = EXEMPT.get(type(estimator), {})
    results = check_estimator(estimator, expected_failed_checks=exempt, on_skip=None)  # raises on any other failure
    assert {result["check_name"] for result in results if result["status"] == "xfail"} == set(exempt)
    assert {result["check_name"] for result in results if result["status"] == "skipped"} <= {"check_array_api_input"}


def test_every_public_estimator_is_checked_as_it_is():
    needs_times = {"CauseSpecificCox"}  # its outcome is a FollowUp, which no check gives
    public = [getattr(models, name) for name in models.__all__ if name not in needs_times]
    assert {type(estimator) for estimator in ESTIMATORS} == {kind for kind in public if isinstance(kind, type)}
