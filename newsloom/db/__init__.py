"""All SQL. Functions take a connection, whose transaction the caller owns, and domain values."""
