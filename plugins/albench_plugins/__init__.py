"""The built-in selectors, evaluators, protocols and studies, registered like any plugin."""
