"""A log as evidence: games, totals or a trace, each of which can be judged under any theory."""

from ...logs.log import Log
from ...model.model import Model
from .base import Evidence, Terms
from .games import Games
from .totals import Totals
from .traces import Traces


def evidence_of(log: Log, model: Model, terms: Terms) -> Evidence:
    return (Traces if log.trace else Totals if log.summaries else Games)(log, model, terms)
