"""From statistics to tables, figures and files."""
