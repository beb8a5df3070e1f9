"""The two questions: which selector works best, and which rows to label next."""
