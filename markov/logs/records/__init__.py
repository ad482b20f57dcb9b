"""The second stage, from text to a `Table`, for logs written for programs: JSON, and tables with a separator."""
