"""What each finding code means, with examples that the tests run."""
