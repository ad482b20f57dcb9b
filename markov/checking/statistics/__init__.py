"""What a right simulator would log, and the tests that hold a log to it."""
