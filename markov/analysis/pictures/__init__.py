"""Pictures of results. Only `plot` and `limits` may be imported before Matplotlib is known to be there."""
