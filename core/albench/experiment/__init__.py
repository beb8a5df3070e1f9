"""From a study to its cells, through an executor, into the store."""
