"""Why a log does not fit: what is odd in it, and the causes under which it would."""
