"""The papers' methods as scikit-learn estimators."""

from fracturebook.models.ann import ANNEnsembleClassifier
from fracturebook.models.clogit import ConditionalLogisticRegression
from fracturebook.models.clogit_selection import forward_stepwise, univariate_screen
from fracturebook.models.cox import CauseSpecificCox
from fracturebook.models.forest import RiskForest
from fracturebook.models.fuzzy import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.models.pcvm import PCVMClassifier
from fracturebook.models.pcvm_original import OriginalPCVMClassifier
from fracturebook.models.rusboost import RUSBoostClassifier
from fracturebook.models.stepwise import StepwiseLogisticRegression
from fracturebook.models.super_learner import SuperLearner
from fracturebook.models.swarm import tsdpso
from fracturebook.models.swarm_svc import TSDPSOSVC
from fracturebook.models.undersampling import OneSidedUndersampler, UndersampledClassifier

__all__ = [
    "TSDPSOSVC",
    "ANNEnsembleClassifier",
    "CauseSpecificCox",
    "ConditionalLogisticRegression",
    "FuzzyRuleClassifier",
    "FuzzyTransformer",
    "OneSidedUndersampler",
    "OriginalPCVMClassifier",
    "PCVMClassifier",
    "RUSBoostClassifier",
    "RiskForest",
    "StepwiseLogisticRegression",
    "SuperLearner",
    "UndersampledClassifier",
    "forward_stepwise",
    "tsdpso",
    "univariate_screen",
]
