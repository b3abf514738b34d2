"""A foot's columns in a log, made into the rows that the estimators read."""
