"""The papers' methods as scikit-learn estimators."""

from fracturebook.models.ann import ANNEnsembleClassifier
from fracturebook.models.clogit import ConditionalLogisticRegression
from fracturebook.models.clogit_selection import forward_stepwise, univariate_screen
from fracturebook.models.fuzzy import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.models.pcvm import PCVMClassifier

__all__ = [
    "ANNEnsembleClassifier",
    "ConditionalLogisticRegression",
    "FuzzyRuleClassifier",
    "FuzzyTransformer",
    "PCVMClassifier",
    "forward_stepwise",
    "univariate_screen",
]
