"""From spec strings to configured plugins."""
