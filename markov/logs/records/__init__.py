"""The second stage, from text to a `RecordTable`, for logs written for programs: JSON, and tables with a separator."""
