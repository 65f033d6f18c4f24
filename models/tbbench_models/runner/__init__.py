"""From a dataset's rows to a file of predictions that a later run can continue."""
