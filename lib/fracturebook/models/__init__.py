"""The papers' methods as scikit-learn estimators."""

from fracturebook.models.fuzzy import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.models.pcvm import PCVMClassifier

__all__ = ["FuzzyRuleClassifier", "FuzzyTransformer", "PCVMClassifier"]
