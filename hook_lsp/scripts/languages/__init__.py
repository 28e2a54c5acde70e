"""A reader for each language, which turns source text into facts."""
