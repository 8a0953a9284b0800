"""Published numbers, public cohorts, simulators and the table reader."""

from fracturebook.data.clinical import dubbo
from fracturebook.data.cohort import Cohort
from fracturebook.data.downloads import available
from fracturebook.data.published import printed, published, published_table
from fracturebook.data.tables import read_table
from fracturebook.numerics.follow_up import FollowUp

__all__ = ["Cohort", "FollowUp", "available", "dubbo", "printed", "published", "published_table", "read_table"]
