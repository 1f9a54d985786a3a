"""Exact and certified probabilities of games: every digit is right.

>>> import exactodds
>>> exactodds.eval("1/3 + x", x="1/6").fraction
Fraction(1, 2)
>>> exactodds.binom_cdf(12, 25, 0.5).decimal
Decimal('0.5')
>>> exactodds.run("claim 1/3 ~ 0.33").claims[0].verdict
'holds'
"""

from ._calls import command as command
from ._calls import eval as eval
from ._calls import run as run
from ._functions import *  # noqa: F403
from ._library import VERSION
from ._results import Claim as Claim
from ._results import Error as Error
from ._results import InputError as InputError
from ._results import LimitError as LimitError
from ._results import Proof as Proof
from ._results import Report as Report
from ._results import Result as Result
from ._results import Table as Table
from ._results import Undecided as Undecided
from ._values import Text as Text

__version__ = VERSION
