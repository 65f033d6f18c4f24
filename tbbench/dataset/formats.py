"""The row format of each benchmark, by the name that a card gives it."""

from tbbench.activity.hoi import HOI
from tbbench.activity.lta import LTA
from tbbench.activity.vpa import VPA
from tbbench.dataset.schema import DRIVING

ROW_FORMATS = {row_format.benchmark: row_format for row_format in (DRIVING, VPA, LTA, HOI)}
