"""The `hooks/*` methods, whoever calls them and by whichever route."""
