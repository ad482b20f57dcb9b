"""Why a log does not fit: the search for bug hypotheses under which it would."""
