"""The papers' methods as scikit-learn estimators."""

from fracturebook.models.fuzzy import FuzzyRuleClassifier, FuzzyTransformer

__all__ = ["FuzzyRuleClassifier", "FuzzyTransformer"]
