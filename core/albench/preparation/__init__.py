"""From users' data to checked labels and scaled features."""
